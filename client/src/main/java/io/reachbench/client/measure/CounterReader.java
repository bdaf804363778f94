package io.reachbench.client.measure;

import io.reachbench.api.Role;
import io.reachbench.api.Session;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.CounterSample.Part;
import io.reachbench.net.meter.Cpus;
import io.reachbench.net.meter.MachineMeter;
import io.reachbench.net.meter.ProcessMeter;
import io.reachbench.net.meter.ThreadMeter;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads a run's counters: the binding's, and for any binding those of the client threads, process and machine. */
public final class CounterReader {
    /** The kind of the part that stands for this process and its machine. It follows the roles. */
    public static final String HARNESS = "harness";

    private final List<Role> roles;
    private final List<Session> sessions;
    private final List<ThreadMeter> threads;
    private final ProcessMeter process = new ProcessMeter();

    /** Takes the meter of each session's thread, in the sessions' order. */
    public CounterReader(List<Role> roles, List<Session> sessions, List<ThreadMeter> threads) {
        this.roles = roles;
        this.sessions = sessions;
        this.threads = threads;
        // The first reading loads classes, and would be far from one moment.
        var unused = read();
    }

    public CounterSample read() {
        CounterSample sample = CounterSample.take(roles, sessions);
        for (int i = 0; i < threads.size(); i++) {
            sample.sessions().get(i).counters().putAll(threads.get(i).read());
        }
        SortedMap<String, Long> own = new TreeMap<>(process.read());
        own.putAll(MachineMeter.read(Cpus.allowed()));
        List<Part> parts = new ArrayList<>(sample.roles());
        parts.add(new Part(HARNESS, 0, own));
        return new CounterSample(parts, sample.sessions());
    }
}
