package io.reachbench.harness.report.diagnosis;

import io.reachbench.harness.results.Finding;
import io.reachbench.harness.results.RunSeries;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.CounterSample.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counters like those of a sound ten-second run of four servers on two cores, for a test to spoil. */
final class ExampleRun {
    final List<Part> servers = new ArrayList<>();
    final List<Part> clients = new ArrayList<>();
    final Part theSwitch = part("switch", 0);
    final Part controller = part("controller", 0);
    final Part harness = part("harness", 0);
    final Map<String, String> properties = new HashMap<>(Map.of("wal", "on", "timeout", "5s"));
    RunSeries series = RunSeries.NONE;
    double seconds = 10;
    long answered = 4_000_000;
    long outstanding = 1024;
    double target;
    boolean targetMet;
    long serverRate;
    boolean capReached;
    private boolean switched = true;

    ExampleRun() {
        for (int i = 0; i < 4; i++) {
            Part server = part("server", i);
            servers.add(server);
            count(server, "requests", i == 0 ? 1_300_000 : 900_000).count(server, "enginePuts", 1_000_000);
            time(server, "processNanos", 0.22).time(server, "engineWalNanos", 0.06);
        }
        addClient(0.4, 0.2).thread(theSwitch, 0.45, 0.25).thread(servers.get(0), 0.9, 0.04);
        idle(0.1, 0.05).time(harness, "jitNanos", 0.08);
    }

    ExampleRun count(Part part, String counter, long value) {
        part.counters().put(counter, value);
        return this;
    }

    /** Sets a counter of nanoseconds to a share of the period. */
    ExampleRun time(Part part, String counter, double share) {
        return count(part, counter, (long) (share * seconds * 1e9));
    }

    ExampleRun thread(Part part, double running, double queued) {
        return time(part, "threadCpuNanos", running).time(part, "threadRunQueueNanos", queued);
    }

    ExampleRun addClient(double running, double queued) {
        clients.add(part("session", clients.size()));
        return thread(clients.get(clients.size() - 1), running, queued);
    }

    /** Sets each core's idle share, with the rest used by this process. */
    ExampleRun idle(double... shares) {
        double used = 0;
        for (int cpu = 0; cpu < shares.length; cpu++) {
            time(harness, "cpu" + cpu + "IdleNanos", shares[cpu]);
            used += 1 - shares[cpu];
        }
        return time(harness, "machineUsedNanos", used).time(harness, "processCpuNanos", used);
    }

    /** Makes every thread and core mostly idle. */
    ExampleRun relaxed() {
        servers.forEach(server -> time(server, "processNanos", 0.05).time(server, "engineWalNanos", 0.02));
        thread(clients.get(0), 0.2, 0.05).thread(theSwitch, 0.2, 0.05).thread(servers.get(0), 0.3, 0);
        return idle(0.6, 0.7);
    }

    /** One engine that the client calls. */
    ExampleRun embedded() {
        properties.put("datadir", "data");
        switched = false;
        servers.subList(1, servers.size()).clear();
        servers.get(0).counters().keySet().retainAll(List.of("requests", "enginePuts"));
        return this;
    }

    ExampleRun replicated() {
        switched = false;
        servers.forEach(server -> count(server, "logEntries", 9000));
        return this;
    }

    Finding diagnose() {
        List<Part> roles = new ArrayList<>(servers);
        roles.addAll(switched ? List.of(theSwitch, controller, harness) : List.of(harness));
        return Diagnosis.of(new Observations(
                seconds,
                answered,
                new CounterSample(roles, clients),
                series,
                outstanding,
                target,
                targetMet,
                serverRate,
                capReached,
                properties));
    }

    private static Part part(String kind, int index) {
        return new Part(kind, index, new TreeMap<>());
    }
}
