package io.reachbench.harness.config;

import com.sun.management.OperatingSystemMXBean;
import io.reachbench.net.meter.KernelFiles;
import io.reachbench.text.Secrets;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** What the results were measured on. */
public record MachineDescription(
        String os, String cpu, int cores, long memoryBytes, String java, List<String> jvmOptions, long maxHeapBytes) {

    public static MachineDescription current() {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return new MachineDescription(
                system.getName() + " " + system.getVersion() + " " + system.getArch(),
                cpuModel(),
                system.getAvailableProcessors(),
                system.getTotalMemorySize(),
                System.getProperty("java.vm.name") + " " + Runtime.version(),
                Secrets.maskArguments(Installation.jvmOptions()),
                Runtime.getRuntime().maxMemory());
    }

    /** In one line. */
    public String describe() {
        return String.format(Locale.ROOT, "%d x %s, %.0f GB, %s, %s", cores, cpu, memoryBytes / 0x1p30, os, java);
    }

    private static String cpuModel() {
        return KernelFiles.read(Path.of("/proc/cpuinfo"))
                .lines()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse("unknown");
    }
}
