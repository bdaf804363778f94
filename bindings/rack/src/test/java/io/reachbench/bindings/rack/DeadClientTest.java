package io.reachbench.bindings.rack;

import static io.reachbench.bindings.rack.TappedRack.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Operation.Kind;
import io.reachbench.bindings.rack.TappedRack.Client;
import io.reachbench.client.rack.RecordStore;
import io.reachbench.net.sim.Simulation;
import io.reachbench.protocol.control.RecordFolder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a recovery waits for the file of a client that died with an absorbed write, in virtual time. */
class DeadClientTest {
    private static final String HOT = TestStore.key(0);

    private final TappedRack rack = new TappedRack(TappedRack.SETTINGS);
    private final RecordStore.InMemory file =
            new RecordStore.InMemory(7, new RecordFolder(1, "node1", "/data/clients"));

    @BeforeEach
    void dieWithAnAbsorbedWrite() {
        Client client = rack.join(1, file);
        assertThat(rack.perform(client, Kind.INSERT, HOT, "kept").cacheHit()).isTrue();
        rack.kill(client.address());
    }

    @ParameterizedTest(name = "the controller dies too: {0}")
    @ValueSource(booleans = {false, true})
    void aSwitchThatLostItsSlotsStaysClosedUntilTheFileIsReplayed(boolean controllerToo) {
        rack.restartSwitch();
        if (controllerToo) {
            rack.restartController();
        }
        Client next = rack.join(1);
        rack.simulation.runFor(5 * SECOND);
        assertThat(next.logic().notReadyReason()).contains("recovering");
        assertThat(rack.controller().notReadyReason()).contains("/data/clients on node1");

        rack.replay(holder -> file.read());

        assertThat(rack.get(next, HOT)).isEqualTo("kept");
    }

    @Test
    void theFileIsNotNeededOnceTheLeaseHasRunOut() {
        rack.simulation.runFor(SECOND);
        rack.restartSwitch();
        rack.restartController();

        assertThat(rack.get(rack.join(1), HOT)).isEqualTo("kept");
    }

    @Test
    void theFileIsNotAskedForWhileASurvivingSwitchIsEmptied() {
        Simulation.Link slotReads =
                new Simulation.Link(TappedRack.CLUSTER.controller(), TappedRack.CLUSTER.dataPlane());
        rack.simulation.sever(slotReads, true);
        rack.restartController();
        rack.simulation.runFor(SECOND);
        assertThat(rack.controller().isReady()).isFalse();
        assertThat(rack.controller().awaitsClientRecords()).isFalse();

        rack.simulation.sever(slotReads, false);

        assertThat(rack.get(rack.join(1), HOT)).isEqualTo("kept");
    }
}
