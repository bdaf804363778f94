package io.reachbench.harness.results;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What the results were measured on. */
public record MachineDescription(
        String os, String cpu, int cores, long memoryBytes, String java, List<String> jvmOptions, long maxHeapBytes) {

    /** What must be alike for the timings of two runs to be compared. Empty if it is not known. */
    public static String processorOf(@Nullable MachineDescription machine) {
        return machine == null ? "" : machine.cores + " x " + machine.cpu;
    }

    /** In one line. */
    public String describe() {
        return String.format(Locale.ROOT, "%d x %s, %.0f GB, %s, %s", cores, cpu, memoryBytes / 0x1p30, os, java);
    }
}
