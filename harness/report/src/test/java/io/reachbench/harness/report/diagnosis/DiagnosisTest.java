package io.reachbench.harness.report.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.harness.report.Diagnoses;
import io.reachbench.harness.results.Cause;
import io.reachbench.harness.results.Finding;
import io.reachbench.harness.results.RunSeries;
import io.reachbench.metrics.CounterSample.Part;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DiagnosisTest {
    private final ExampleRun run = new ExampleRun();
    private final Part client = run.clients.get(0);
    private final Part server = run.servers.get(0);

    @Test
    void aSoundRunEndsAtTheMachinesCpus() {
        assertLimit(Cause.MACHINE_CPU);
        assertThat(Diagnoses.lines(run.diagnose()).get(0)).startsWith("Limit (machine-cpu, in the harness): ");
    }

    @Test
    void aFewMishapsRaiseNoAlarm() {
        run.count(client, "needlessTimeouts", 100).count(run.controller, "socketDrops", 5000);
        run.time(server, "engineStallNanos", 0.01).time(run.harness, "gcPauseNanos", 0.01);
        run.count(server, "readsBeforeWrite", 3_000_000).count(server, "writeBacks", 3_000_000);
        assertLimit(Cause.MACHINE_CPU);
    }

    @Test
    void theSaturatedThreadIsNamed() {
        run.relaxed().thread(server, 0.97, 0).idle(0.6, 0.02);
        assertLimit(Cause.SHARED_SERVER_THREAD);
        run.servers.subList(1, 4).clear();
        assertLimit(Cause.SERVER_CPU);
        run.relaxed().thread(client, 0.98, 0).idle(0.01, 0.5, 0.7);
        assertLimit(Cause.CLIENT_CPU);
        run.relaxed().thread(run.theSwitch, 0.55, 0.2).thread(client, 0.4, 0.3).idle(0.03, 0.7, 1);
        assertLimit(Cause.SWITCH_CPU);
        run.relaxed();
        assertLimit(Cause.ROUND_TRIP);
    }

    @Test
    void aMetTargetIsTheLimitAndAMissedOneAnAlarm() {
        run.target = 500_000;
        assertAlarm(Cause.MACHINE_CPU);
        run.targetMet = true;
        run.outstanding = 1;
        run.time(run.harness, "jitNanos", 0.9);
        assertLimit(Cause.TARGET);
    }

    @Test
    void aStallIsReportedBesideAMetTarget() {
        run.target = 400_000;
        run.targetMet = true;
        run.time(server, "engineStallNanos", 0.1);
        assertThat(run.diagnose().causes()).containsExactly(Cause.TARGET, Cause.WRITE_STALL);
    }

    @Test
    void aCappedRunEndsAtItsCapUnlessItIsStarved() {
        run.relaxed().serverRate = 200_000;
        assertAlarm(Cause.SMALL_WINDOW);
        assertThat(run.diagnose().evidence())
                .containsExactly("Server 0 waited 35% of the time, with 1,024 outstanding.");
        run.capReached = true;
        assertLimit(Cause.SERVER_CAP);
        run.count(server, "requests", 3_000_000);
        assertLimit(Cause.HOT_PARTITION);
    }

    @Test
    void imbalanceIsTheLimitOnlyIfTheHotServerIsBusy() {
        run.count(server, "requests", 3_000_000);
        assertLimit(Cause.MACHINE_CPU);
        run.time(server, "processNanos", 0.8)
                .servers
                .subList(1, 4)
                .forEach(other -> run.time(other, "processNanos", 0.03));
        assertLimit(Cause.HOT_PARTITION);
    }

    @Test
    void aSmallWindowIsBlamedOnlyIfTheServersWait() {
        run.outstanding = 4;
        assertLimit(Cause.MACHINE_CPU);
        run.relaxed();
        assertAlarm(Cause.SMALL_WINDOW);
    }

    @Test
    void aBindingsOwnTimeoutCountsOnlyIfItIsADuration() {
        run.count(client, "lostPackets", 300);
        run.properties.put("timeout", "2h");
        assertAlarm(Cause.PACKET_LOSS);
        run.properties.put("timeout", "5000");
        assertThat(run.diagnose().cause()).isNotEqualTo(Cause.PACKET_LOSS);
    }

    @Test
    void needlessTimeoutsDropsAndOtherLossesAreToldApart() {
        run.count(client, "lostPackets", 300);
        assertAlarm(Cause.PACKET_LOSS);
        run.count(client, "needlessTimeouts", 90_000);
        assertAlarm(Cause.TIMEOUT_TOO_SHORT);
        run.count(client, "needlessTimeouts", 0).count(run.theSwitch, "socketDrops", 12);
        assertAlarm(Cause.SOCKET_OVERFLOW);
        assertThat(run.diagnose().evidence().get(0)).contains("12 of them at the switch");
    }

    @Test
    void aStallIsNotTakenForTheLog() {
        run.relaxed().time(server, "engineStallNanos", 0.6).time(server, "processNanos", 0.8);
        run.time(server, "engineWalNanos", 0.2);
        assertAlarm(Cause.WRITE_STALL);
    }

    @Test
    void sleepingInTheLogIsAnAlarmUnlessSyncWasAskedFor() {
        run.relaxed();
        run.servers.forEach(each -> run.time(each, "processNanos", 0.24).time(each, "engineWalNanos", 0.2));
        assertAlarm(Cause.WAL);
        run.properties.put("wal", "sync");
        assertLimit(Cause.WAL);
    }

    @Test
    void busySyncersAreTheLimitOnlyIfTheRestWaits() {
        run.properties.putAll(Map.of("wal", "external", "wal.syncers", "2"));
        run.time(server, "walSyncerNanos", 1.9);
        assertLimit(Cause.MACHINE_CPU);
        run.relaxed();
        assertLimit(Cause.WAL);
        run.time(server, "walSyncerNanos", 1.2);
        assertLimit(Cause.WAL);
        run.properties.put("wal.syncers", "8");
        assertThat(run.diagnose().causes()).doesNotContain(Cause.WAL);
    }

    @Test
    void aDipIsBlamedOnTheLogOnlyIfTheLogWasSlowThen() {
        run.series = dipInTheSecondInterval(List.of(100_000_000L, 100_000_000L, 600_000_000L));
        assertLimit(Cause.MACHINE_CPU);
        run.series = dipInTheSecondInterval(List.of(100_000_000L, 600_000_000L, 100_000_000L));
        assertAlarm(Cause.WAL);
    }

    @Test
    void engineThreadsAreMisplacedOnlyIfACoreHasRoomOrTheyWerePutThere() {
        run.thread(server, 0.6, 0.38).time(run.harness, "engineThreadsCpuNanos", 0.38);
        assertLimit(Cause.MACHINE_CPU);
        run.idle(0.5, 0);
        assertAlarm(Cause.ENGINE_THREADS);
        run.idle(0, 0).properties.putAll(Map.of("server.cores", "1", "rocksdb.cores", "0"));
        assertLimit(Cause.MACHINE_CPU);
        run.properties.put("rocksdb.cores", "0-1");
        assertAlarm(Cause.ENGINE_THREADS);
    }

    @Test
    void ourOwnThreadsAndOtherProcessesAreToldApart() {
        for (int i = 0; i < 7; i++) {
            run.addClient(0.05, 0.25);
        }
        assertAlarm(Cause.TOO_MANY_THREADS);
        run.time(run.harness, "processCpuNanos", 0.7);
        assertAlarm(Cause.OTHER_PROCESSES);
    }

    @Test
    void readingBeforeEachWrite() {
        run.servers.forEach(each -> run.count(each, "readsBeforeWrite", 1_000_000));
        assertAlarm(Cause.READ_BEFORE_WRITE);
    }

    @Test
    void theJvmsOwnWork() {
        run.time(run.harness, "jitNanos", 0.7);
        assertLimit(Cause.JIT);
        run.time(run.harness, "gcPauseNanos", 0.2);
        assertAlarm(Cause.GARBAGE_COLLECTION);
        assertThat(run.diagnose().remedy()).contains("-jvm-args");
        run.properties.put("place.servers", "a,b");
        assertThat(run.diagnose().remedy()).contains("jvm=", "cluster file");
    }

    @Test
    void withoutTimeAnswersOrThreadCountersNothingIsInvented() {
        List.of(client, server, run.theSwitch, run.harness)
                .forEach(part -> part.counters().clear());
        assertLimit(Cause.UNKNOWN);
        run.seconds = 0.1;
        assertLimit(Cause.TOO_SHORT);
        run.seconds = 0;
        run.answered = 0;
        assertAlarm(Cause.NO_ANSWERS);
    }

    @Test
    void anEmbeddedEngineHasNoServerToWaitAndNoSwitch() {
        run.embedded().thread(client, 0.98, 0).idle(0.01, 0.9).outstanding = 1;
        assertLimit(Cause.EMBEDDED_CPU);
        assertThat(String.join(" ", Diagnoses.lines(run.diagnose()))).doesNotContain("switch", "server", "harness");
    }

    @Test
    void anEmbeddedEngineWaitsForItsLogToo() {
        run.embedded().thread(client, 0.1, 0).idle(0.9, 0.9).outstanding = 1;
        run.properties.putAll(Map.of("wal", "sync", "wal.syncers", "0"));
        run.time(server, "engineNanos", 0.95).time(server, "engineWalNanos", 0.9);
        assertLimit(Cause.WAL);
        run.properties.put("wal.syncers", "4");
        run.time(server, "engineNanos", 0.05).time(server, "walSyncerNanos", 0.9);
        assertLimit(Cause.WAL);
    }

    @Test
    void replicasWaitForTheirLogOrForTheCpusThatItsThreadsTake() {
        run.relaxed().replicated().time(server, "commitNanos", 1.8).count(server, "commits", 9000);
        assertLimit(Cause.RAFT_LOG);
        assertThat(run.diagnose().evidence().get(0)).contains("2,000 us each");
        assertThat(run.diagnose().remedy()).contains("raft.sync=off").doesNotContain("raft.read");
        run.properties.putAll(Map.of("raft.sync", "false", "raft.read", "log"));
        assertThat(run.diagnose().remedy()).contains("raft.read=readindex").doesNotContain("raft.sync");
        run.idle(0.05, 0.05).outstanding = 8;
        assertLimit(Cause.REPLICATION_CPU);
    }

    @Test
    void aBusyLeaderIsNoHotPartitionAndAnElectionIsNamed() {
        run.replicated()
                .count(server, "requests", 9_000_000)
                .time(server, "processNanos", 0.9)
                .idle(0.6, 0.02);
        run.servers.subList(1, 4).forEach(other -> run.thread(other, 0, 0).time(other, "processNanos", 0));
        assertLimit(Cause.SERVER_CPU);
        assertThat(run.diagnose().remedy()).doesNotContain("Add servers");
        run.count(run.servers.get(1), "termsLed", 1).count(server, "termsLed", -3);
        assertAlarm(Cause.ELECTION);
    }

    private static RunSeries dipInTheSecondInterval(List<Long> logNanos) {
        List<Long> zeros = Collections.nCopies(3, 0L);
        return new RunSeries(
                List.of(1.0, 2.0, 3.0),
                List.of(400e3, 150e3, 410e3),
                zeros,
                zeros,
                zeros,
                List.of(0.0, 0.0, 0.0),
                zeros,
                zeros,
                zeros,
                zeros,
                Map.of(),
                List.of(new RunSeries.OfRole("server", 0, Map.of("engineWalNanos", logNanos))));
    }

    private void assertLimit(Cause cause) {
        assertOnly(cause, false);
    }

    private void assertAlarm(Cause cause) {
        assertOnly(cause, true);
    }

    private void assertOnly(Cause cause, boolean alarm) {
        Finding diagnosis = run.diagnose();
        assertThat(diagnosis.causes()).containsExactly(cause);
        assertThat(diagnosis.alarm()).as("alarm").isEqualTo(alarm);
        assertThat(Diagnoses.lines(diagnosis)).noneMatch(line -> line.contains("NaN") || line.contains("Infinity"));
    }
}
