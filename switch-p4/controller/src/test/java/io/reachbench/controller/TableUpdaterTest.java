package io.reachbench.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.RunFailedException;
import io.reachbench.protocol.control.TableChange;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TableUpdaterTest {
    @Property(seed = "1", tries = 25)
    void changesAreAppliedOnceAndInOrderDespiteLossRepeatsAndReordering(@ForAll long seed) {
        ControllerFixture rack = new ControllerFixture(seed, 0);
        List<TableChange> asked = new ArrayList<>();
        List<TableChange> confirmed = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            // Keys this long fill a datagram before the batch is full.
            CachedKey cached = new CachedKey(ControllerFixture.key("k".repeat(i % 200) + i), i, 1);
            TableChange change = TableEntries.add(cached.key, cached.slot, cached.toCookie());
            asked.add(change);
            rack.tables.change(change, () -> {
                assertThat(rack.applied).contains(change);
                confirmed.add(change);
            });
            if (rack.simulation.random().nextInt(40) == 0) {
                rack.runUntil(() -> confirmed.size() >= asked.size() / 2);
            }
        }
        rack.run();
        assertThat(rack.applied).isEqualTo(asked);
        assertThat(confirmed).isEqualTo(asked);
    }

    @Test
    void aChangeThatTheProgramRefusesEndsTheRunWithTheCause() {
        ControllerFixture rack = new ControllerFixture(1, 0);
        rack.tables.change(TableEntries.closing(1), () -> {});
        assertThatThrownBy(rack::run)
                .isInstanceOf(RunFailedException.class)
                .hasMessageEndingWith("does not fit the controller: no table is named mode");
    }
}
