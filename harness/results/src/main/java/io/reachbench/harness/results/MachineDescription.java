package io.reachbench.harness.results;

import java.util.List;
import java.util.Locale;

/** What the results were measured on. */
public record MachineDescription(
        String os, String cpu, int cores, long memoryBytes, String java, List<String> jvmOptions, long maxHeapBytes) {

    /** In one line. */
    public String describe() {
        return String.format(Locale.ROOT, "%d x %s, %.0f GB, %s, %s", cores, cpu, memoryBytes / 0x1p30, os, java);
    }
}
