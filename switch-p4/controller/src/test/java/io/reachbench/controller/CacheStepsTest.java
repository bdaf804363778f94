package io.reachbench.controller;

import static io.reachbench.controller.ControllerFixture.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.net.sim.Simulation;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.Message;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CacheStepsTest {
    @Property(seed = "1", tries = 25)
    void aSlotIsResetBeforeItsEntryIsAdded(@ForAll long seed) {
        ControllerFixture rack = new ControllerFixture(seed, 2);
        rack.cache.admit(key("a"), 0);
        assertThat(rack.cache.changing()).isOne();
        assertThat(rack.cache.residents().get(0).settled).isFalse();
        rack.runUntil(() -> rack.cache.changing() == 0);
        assertThat(rack.steps).containsExactly("reset 10", "add a at 10");
        assertThat(rack.cache.residents().get(0).settled).isTrue();
    }

    @Property(seed = "1", tries = 25)
    void aDirtyVictimKeepsItsEntryUntilItsServerHasTheRecord(@ForAll long seed) {
        ControllerFixture rack = new ControllerFixture(seed, 2);
        String name = "key" + seed;
        rack.fill("a", name);
        CachedKey victim = rack.cache.residents().get(1);
        int owner = ControllerFixture.LAYOUT.serverOf(victim.key.array(), victim.key.length());
        Simulation.Link toOwner = new Simulation.Link(
                ControllerFixture.ADDRESSES.controller(),
                ControllerFixture.ADDRESSES.servers().get(owner));
        rack.dirtyVersions.put(victim.slot, 42L);
        rack.simulation.sever(toOwner, true);

        rack.cache.replace(victim, key("new"), 0, (resident, then) -> then.run());
        rack.run();
        assertThat(rack.steps).containsExactly("evict 11");
        assertThat(rack.cache.keys()).contains(victim.key, key("new"));

        rack.simulation.sever(toOwner, false);
        rack.runUntil(() -> rack.cache.changing() == 0);
        assertThat(rack.steps)
                .containsExactly(
                        "evict 11",
                        "write " + name + " version 42 to server " + owner,
                        "remove",
                        "reset 11",
                        "add new at 11");
        assertThat(rack.applied).contains(TableEntries.remove(victim.key));
        assertThat(rack.cache.keys()).containsExactly(key("a"), key("new"));
        assertThat(rack.cache.residents().get(1).generation).isGreaterThan(victim.generation);
    }

    @Property(seed = "1", tries = 25)
    void aRecordThatASnapshotWroteBackIsNotWrittenAgain(@ForAll long seed) {
        ControllerFixture rack = new ControllerFixture(seed, 1);
        rack.fill("a");
        CachedKey victim = rack.cache.residents().get(0);
        rack.dirtyVersions.put(victim.slot, 42L);
        victim.writtenBack = 42;
        rack.cache.replace(victim, key("b"), 0, (resident, then) -> then.run());
        rack.run();
        assertThat(rack.steps).containsExactly("evict 10", "remove", "reset 10", "add b at 10");
    }

    @Test
    void scansStillFindAnEvictedKeyUntilItsVersionIsCovered() {
        ControllerFixture rack = new ControllerFixture(1, 1);
        rack.fill("a");
        rack.dirtyVersions.put(ControllerFixture.FIRST_SLOT, 42L);
        rack.cache.replace(rack.cache.residents().get(0), key("b"), 0, (resident, then) -> then.run());
        rack.run();
        assertThat(rack.index
                        .find(new Message.ReadCachedKeys(41, Blob.EMPTY, Blob.EMPTY, 9))
                        .keys())
                .containsExactly(key("a"), key("b"));
        assertThat(rack.index
                        .find(new Message.ReadCachedKeys(42, Blob.EMPTY, Blob.EMPTY, 9))
                        .keys())
                .containsExactly(key("b"));
    }

    @Test
    void warmingSkipsRepeatsAndStopsWhenTheSlotsAreFull() {
        ControllerFixture rack = new ControllerFixture(1, 2);
        rack.fill("a", "a", "b", "c");
        assertThat(rack.cachedKeys()).containsExactly("a", "b");
        assertThat(rack.applied).hasSize(2);
    }
}
