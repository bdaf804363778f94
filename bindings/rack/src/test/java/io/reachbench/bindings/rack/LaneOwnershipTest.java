package io.reachbench.bindings.rack;

import static io.reachbench.bindings.rack.TappedRack.CLUSTER;
import static io.reachbench.bindings.rack.TappedRack.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Operation.Kind;
import io.reachbench.api.Status;
import io.reachbench.bindings.rack.TappedRack.Client;
import io.reachbench.bindings.rack.TappedRack.Sent;
import io.reachbench.net.Address;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The switch takes a lane only from the client that the controller gave it to. */
class LaneOwnershipTest {
    private static final String HOT = TestStore.key(0);
    private static final String COLD = TestStore.key(300);
    private static final long STRANGER = Address.LOOPBACK + 999;

    private final TappedRack rack = new TappedRack(TappedRack.SETTINGS);
    private final Client owner = rack.join(1);

    @Test
    void requestsFromAnotherAddressAreNotServed() {
        List<Sent> reads = readBothKeys();
        Client other = rack.join(1);

        assertThat(repliesTo(STRANGER, reads)).isZero();
        assertThat(repliesTo(other.address(), reads)).isZero();
        assertThat(repliesTo(owner.address(), reads)).isEqualTo(2);
    }

    @ParameterizedTest(name = "it dies: {0}")
    @ValueSource(booleans = {false, true})
    void theAddressOfAClientThatHasGoneIsNotServed(boolean dies) {
        List<Sent> reads = readBothKeys();
        if (!dies) {
            owner.logic().leave();
        }
        rack.kill(owner.address());
        rack.simulation.runFor(dies ? SECOND : SECOND / 100);

        assertThat(repliesTo(owner.address(), reads)).isZero();
    }

    @ParameterizedTest(name = "from its own address: {0}")
    @ValueSource(booleans = {false, true})
    void copiesOfAClientsMessagesGetNoLanes(boolean sameAddress) {
        List<Sent> reads = readBothKeys();
        List<Sent> joining = sentTo(CLUSTER.controller());
        owner.logic().leave();
        rack.kill(owner.address());
        rack.simulation.runFor(SECOND / 100);

        long address = sameAddress ? owner.address() : STRANGER;
        for (Sent copy : joining) {
            rack.simulation.transmit(address, copy.to(), copy.bytes());
            rack.simulation.runFor(SECOND / 1000);
        }

        assertThat(repliesTo(address, reads)).isZero();
    }

    @Test
    void aRestartedSwitchServesTheOwnerAloneAndDropsNoneOfItsRequests() {
        rack.restartSwitch();
        rack.simulation.runFor(SECOND / 10);
        List<Sent> reads = readBothKeys();

        assertThat(reads).hasSize(2);
        assertThat(repliesTo(STRANGER, reads)).isZero();
    }

    private List<Sent> readBothKeys() {
        for (String key : List.of(HOT, COLD)) {
            assertThat(rack.perform(owner, Kind.READ, key, "").status()).isEqualTo(Status.NOT_FOUND);
        }
        return sentTo(CLUSTER.dataPlane());
    }

    private List<Sent> sentTo(long role) {
        return rack.sent.stream()
                .filter(sent -> sent.from() == owner.address() && sent.to() == role)
                .toList();
    }

    private long repliesTo(long address, List<Sent> requests) {
        rack.sent.clear();
        requests.forEach(request -> rack.simulation.transmit(address, request.to(), request.bytes()));
        rack.simulation.runFor(SECOND / 100);
        return rack.sent.stream()
                .filter(sent -> sent.from() == CLUSTER.dataPlane() && sent.to() == address)
                .count();
    }
}
