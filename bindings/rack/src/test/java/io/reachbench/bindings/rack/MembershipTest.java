package io.reachbench.bindings.rack;

import static io.reachbench.bindings.rack.TappedRack.CLUSTER;
import static io.reachbench.bindings.rack.TappedRack.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Operation.Kind;
import io.reachbench.api.Status;
import io.reachbench.bindings.rack.TappedRack.Client;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.RecordFolder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients come, go and die, in virtual time. */
class MembershipTest {
    private static final String HOT = TestStore.key(0);
    private static final String COLD = TestStore.key(300);

    private final TappedRack rack = new TappedRack(TappedRack.SETTINGS.with("switch.lanes", "2"));

    @ParameterizedTest(name = "it dies: {0}")
    @ValueSource(booleans = {false, true})
    void theLanesOfADepartedClientServeTheNextAndItsLatePacketsChangeNothing(boolean dies) {
        Client first = rack.join(2);
        for (int i = 0; i < 20; i++) {
            rack.perform(first, Kind.INSERT, i % 2 == 0 ? HOT : COLD, "old");
        }
        Client second = rack.join(2);
        assertThat(second.logic().notReadyReason()).contains("no 2 free lanes");
        if (!dies) {
            first.logic().leave();
        }
        rack.kill(first.address());
        assertThat(rack.simulation.runUntil(() -> second.logic().notReadyReason() == null, dies ? SECOND : SECOND / 10))
                .isTrue();
        for (String key : new String[] {HOT, COLD}) {
            assertThat(rack.perform(second, Kind.INSERT, key, "new").status()).isEqualTo(Status.OK);
        }
        rack.sent.stream()
                .filter(sent -> sent.from() == first.address() && sent.to() == CLUSTER.dataPlane())
                .toList()
                .forEach(late -> rack.simulation.transmit(late.from(), late.to(), late.bytes()));
        rack.simulation.runFor(SECOND / 100);
        assertThat(rack.get(second, HOT)).isEqualTo("new");
        assertThat(rack.get(second, COLD)).isEqualTo("new");
    }

    @Test
    void aDeadClientHoldsUpRecoveryForItsLeaseAndNoLonger() {
        Client dead = rack.join(1);
        Client live = rack.join(1);
        assertThat(rack.perform(live, Kind.INSERT, HOT, "kept").cacheHit()).isTrue();
        rack.kill(dead.address());
        rack.restartSwitch();
        rack.simulation.runFor(SECOND * 4 / 10);
        assertThat(live.logic().notReadyReason()).contains("recovering");
        rack.simulation.runFor(SECOND * 2 / 10);
        assertThat(live.logic().notReadyReason()).isNull();
        assertThat(rack.get(live, HOT)).isEqualTo("kept");
        assertThat(rack.counter(CLUSTER.controller(), "recoveredSlots")).isOne();
    }

    @Test
    void aDeadClientsHoldOnASnapshotEndsWithItsLease() {
        Client dead = rack.join(1);
        Client live = rack.join(1);
        send(dead, new Message.Hold(idOf(dead)));
        rack.kill(dead.address());
        send(live, new Message.Hold(idOf(live)));
        assertThat(rack.counter(CLUSTER.controller(), "snapshots")).isOne();
        rack.simulation.runFor(SECOND * 6 / 10);
        send(live, new Message.Hold(idOf(live)));
        assertThat(rack.counter(CLUSTER.controller(), "snapshots")).isEqualTo(2);
    }

    @Test
    void noClientSpeaksForAnother() {
        Client owner = rack.join(1);
        Client other = rack.join(1);
        send(other, new Message.Hold(idOf(owner)));
        send(other, new Message.Leave(idOf(owner)));
        assertThat(rack.counter(CLUSTER.controller(), "snapshots")).isZero();
        assertThat(rack.join(1).logic().isRefused()).isTrue();
        rack.kill(owner.address());
        rack.restartSwitch();
        rack.simulation.runFor(SECOND / 10);
        send(other, new Message.Heartbeat(idOf(owner), 1, Integer.MAX_VALUE, 0, 0, RecordFolder.NONE));
        assertThat(rack.counter(CLUSTER.controller(), "recoveries")).isZero();
    }

    private void send(Client from, Message message) {
        rack.simulation.transmit(from.address(), CLUSTER.controller(), MessageCodec.encode(1, message));
        rack.simulation.runFor(SECOND / 200);
    }

    private long idOf(Client client) {
        byte[] first = rack.sent.stream()
                .filter(sent -> sent.from() == client.address())
                .findFirst()
                .orElseThrow()
                .bytes();
        return ((Message.Heartbeat) MessageCodec.decode(first, first.length)).client();
    }
}
