package io.reachbench.harness.simulation;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.trace.TraceSettings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.ChangeSettings;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.runtime.sim.VirtualRuntime;
import io.reachbench.runtime.topology.Topology;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * A system to simulate, and its workload.
 *
 * @param loaded whether the servers start with the workload's records
 */
public record RackModel(TopologyBinding binding, Settings settings, boolean loaded) {
    /** The memory engine's default limit. */
    private static final long MAX_SCANNED_BYTES = 3L << 30;

    private static final int ENTRY_OVERHEAD_BYTES = 80;

    /** Throws {@link BadInputException} if it cannot be simulated. A {@code time} of 0 is no limit. */
    public void check(Duration time) {
        Topology topology = topology();
        if (topology.roles().isEmpty()) {
            throw new BadInputException("it declares no roles that could run in virtual time");
        }
        topology.roles().forEach(VirtualRuntime::requireSimulable);
        FaultTimetable.check(topology, time);
        long room = MAX_SCANNED_BYTES / (topology.storage().recordBytes() + ENTRY_OVERHEAD_BYTES);
        if (scans() && new CoreWorkload(settings).recordsToLoad() > room) {
            throw new BadInputException(settings.describe(WorkloadSettings.RECORD_COUNT)
                    + ": a simulation that scans keeps every record in memory, and has room for " + room);
        }
    }

    /** The window, halved until the binding and the heap can take it. */
    public int largestWindow(long wanted) {
        int window = (int) Math.max(
                1,
                Math.min(
                        Math.min(wanted, DriverSettings.MAX_WINDOW),
                        topology().storage().maxOutstanding()));
        while (window > 1 && !allows(window)) {
            window /= 2;
        }
        return window;
    }

    private boolean allows(int window) {
        try {
            binding.topology(settings.with(DriverSettings.WINDOW.name(), Integer.toString(window)), workload())
                    .client()
                    .check();
            return true;
        } catch (BadInputException tooLarge) {
            return false;
        }
    }

    /** Whether the bytes of a record can affect the run, and not just its length. */
    boolean needsValues() {
        return scans() || workload().fieldNames().size() > 1 || settings.get(WorkloadSettings.DATA_INTEGRITY);
    }

    boolean scans() {
        return workload() instanceof CoreWorkload core && core.scans();
    }

    /** It gives no warnings. */
    public WorkloadSource workload() {
        return TraceWorkload.orCore(settings, warning -> {});
    }

    public Topology topology() {
        return binding.topology(settings, workload());
    }

    public long seed() {
        return settings.get(DriverSettings.SEED).orElse(0L);
    }

    /** The same in a steady state, flat out, without faults and with no seed of its own. Models with equal steady settings have servers of equal cost. */
    public RackModel steady() {
        Settings steady = binding.settled(settings);
        for (Setting<?> timing : Stream.concat(
                        ChangeSettings.ALL.stream(),
                        Stream.of(
                                DriverSettings.TARGET,
                                DriverSettings.ARRIVALS,
                                DriverSettings.WARMUP,
                                DriverSettings.SEED,
                                TraceSettings.SPEED,
                                SimulationSettings.FAULTS))
                .toList()) {
            steady = steady.without(timing);
        }
        return new RackModel(binding, steady, loaded);
    }
}
