package io.reachbench.controller;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.net.Counters;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.RecordFolder;
import java.time.Duration;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientLeasesTest {
    private static final long SWEEP = Duration.ofMillis(50).toNanos();

    private final ControllerCounters counters = new ControllerCounters(new Counters());

    private ClientLeases leases(int firstLane, int lanes) {
        return new ClientLeases(firstLane, lanes, Duration.ofMillis(200), counters);
    }

    /** Each client's address is 100 more than its id. */
    private static ClientLeases.Member heartbeat(ClientLeases leases, long client, int lanes) {
        return leases.heartbeat(100 + client, new Message.Heartbeat(client, lanes, 0, 0, 0, RecordFolder.NONE));
    }

    @Property(seed = "1", tries = 50)
    void aClientGetsTheFirstFreeRunOfLanesAndAHigherLeaseNumber(@ForAll long seed) {
        Random random = new Random(seed);
        ClientLeases leases = leases(4, 32);
        int lastNumber = 0;
        for (int client = 1; client < 100; client++) {
            StringBuilder lanes = new StringBuilder("#".repeat(4) + ".".repeat(28));
            leases.all()
                    .forEach(member ->
                            lanes.replace(member.firstLane, member.firstLane + member.lanes, "#".repeat(member.lanes)));
            int wanted = random.nextInt(1, 9);
            ClientLeases.Member member = heartbeat(leases, client, wanted);
            assertThat(member == null ? -1 : member.firstLane).isEqualTo(lanes.indexOf(".".repeat(wanted)));
            if (member != null) {
                assertThat(member.leaseNumber).isGreaterThan(lastNumber);
                lastNumber = member.leaseNumber;
            }
            leases.leave(client - random.nextInt(10));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {Integer.MIN_VALUE, -1, 0, 9, Integer.MAX_VALUE})
    void anImpossibleNumberOfLanesIsRefused(int lanes) {
        assertThat(heartbeat(leases(0, 8), 1, lanes)).isNull();
    }

    @Test
    void onlyASilentClientLosesItsLease() {
        ClientLeases leases = leases(0, 8);
        heartbeat(leases, 1, 4);
        for (int sweep = 0; sweep < 5; sweep++) {
            assertThat(leases.isMember(1)).isTrue();
            heartbeat(leases, 2, 4);
            leases.tick(sweep * SWEEP);
        }
        assertThat(leases.all()).map(member -> member.client).containsExactly(2L);
        assertThat(counters.expiredLeases.get()).isOne();
        assertThat(leases.at(101)).isNull();
        assertThat(heartbeat(leases, 3, 4).firstLane).isZero();
    }

    @Test
    void aPauseOfTheControllerEndsNoLease() {
        ClientLeases leases = leases(0, 8);
        heartbeat(leases, 1, 4);
        leases.tick(0);
        for (int burst = 0; burst < 10; burst++) {
            leases.tick(1000 * SWEEP + burst);
        }
        assertThat(leases.isMember(1)).isTrue();
    }

    @Test
    void aClientIsTiedToItsAddress() {
        ClientLeases leases = leases(0, 8);
        heartbeat(leases, 1, 4);
        assertThat(leases.matchesAddress(101, 1)).isTrue();
        assertThat(leases.matchesAddress(102, 2)).isTrue();
        assertThat(leases.matchesAddress(102, 1)).isFalse();
        assertThat(leases.matchesAddress(101, 2)).isFalse();
    }

    @Test
    void aLateHeartbeatUndoesNoProgress() {
        ClientLeases leases = leases(0, 8);
        leases.heartbeat(101, new Message.Heartbeat(1, 4, 7, 0, 99, RecordFolder.NONE));
        ClientLeases.Member member = heartbeat(leases, 1, 4);
        assertThat(member.settledIn).isEqualTo(7);
        assertThat(member.writesEnded).isEqualTo(99);
    }
}
