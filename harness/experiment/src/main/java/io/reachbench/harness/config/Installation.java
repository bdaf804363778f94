package io.reachbench.harness.config;

import com.sun.management.OperatingSystemMXBean;
import io.reachbench.api.Binding;
import io.reachbench.harness.results.MachineDescription;
import io.reachbench.net.meter.KernelFiles;
import io.reachbench.text.Secrets;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** This copy of ReachBench: where it is, and how to start it again. */
public final class Installation {
    private static final String MAIN_CLASS = "io.reachbench.harness.cli.Ycsb";
    private static final String TERMINAL = "reachbench.terminal";

    /** Passes options through an argument file. JAVA_TOOL_OPTIONS would not do, since the JVM prints it. */
    private static final String WITH_ARGUMENT_FILE = "exec \"$0\" @/dev/fd/8 \"$@\" 8<<END\n$REACHBENCH_OPTIONS\nEND";

    private Installation() {}

    /** From the API's jar, whose package no other jar or folder shares. */
    public static String version() {
        return Objects.requireNonNullElse(Binding.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    /** The commit that it was built from, or null if that is not known. It ends in "-dirty" after an edit. */
    public static @Nullable String commit() {
        return BuildCommit.CURRENT;
    }

    /** The machine and the JVM that it runs on. */
    public static MachineDescription machine() {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        String cpu = KernelFiles.read(Path.of("/proc/cpuinfo"))
                .lines()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse("unknown");
        return new MachineDescription(
                system.getName() + " " + system.getVersion() + " " + system.getArch(),
                cpu,
                system.getAvailableProcessors(),
                system.getTotalMemorySize(),
                System.getProperty("java.vm.name") + " " + Runtime.version(),
                Secrets.maskArguments(jvmOptions()),
                Runtime.getRuntime().maxMemory());
    }

    /** The directory that holds {@code bin} and {@code workloads}. */
    public static Path home() {
        return Path.of(System.getProperty("reachbench.home", "")).toAbsolutePath();
    }

    /** Whether standard error is a terminal. Java cannot tell, so the launcher says. */
    public static boolean errorsGoToTerminal() {
        return Boolean.getBoolean(TERMINAL);
    }

    /** The path itself, or the bundled file if it starts with {@code workloads/} and the caller has no such file. */
    public static Path resolve(Path path) {
        Path bundled = home().resolve(path);
        return path.normalize().startsWith("workloads") && !Files.exists(path) && Files.exists(bundled)
                ? bundled
                : path;
    }

    /** This JVM's options, without those that only one process can have. */
    public static List<String> jvmOptions() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> !option.startsWith("-D" + TERMINAL) && !option.startsWith("-agentlib:jdwp"))
                .toList();
    }

    /** Prepares {@code bin/ycsb ARGUMENTS} as a child process, with this JVM, options and class path, and no build. */
    public static ProcessBuilder child(List<String> arguments) {
        return child(MAIN_CLASS, arguments);
    }

    /** The same for another main class on our class path. */
    public static ProcessBuilder child(String mainClass, List<String> arguments) {
        List<String> jvmOptions = jvmOptions();
        ProcessBuilder builder = new ProcessBuilder();
        List<String> command = builder.command();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        if (Secrets.maskArguments(jvmOptions).equals(jvmOptions)) {
            command.addAll(jvmOptions);
        } else {
            // Options that hold a secret stay off the command line, which every user of the machine can see.
            command.addAll(0, List.of("/bin/sh", "-c", WITH_ARGUMENT_FILE));
            builder.environment()
                    .put(
                            "REACHBENCH_OPTIONS",
                            jvmOptions.stream().map(Installation::quoted).collect(Collectors.joining(" ")));
        }
        command.add(mainClass);
        command.addAll(arguments);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        // What these held is already among the options.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        return builder;
    }

    /** In the syntax of a Java argument file. */
    private static String quoted(String option) {
        return '"'
                + option.replaceAll("[\\\\\"]", "\\\\$0").replace("\n", "\\n").replace("\r", "\\r")
                + '"';
    }
}
