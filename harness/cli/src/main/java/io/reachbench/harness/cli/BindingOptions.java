package io.reachbench.harness.cli;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code -db}, for the commands that can use one of YCSB's bindings. */
final class BindingOptions {
    static final Set<String> COMMANDS = Set.of("load", "run", "shell", "compare", "sweep", "properties");

    @Option(names = "-db", paramLabel = "CLASS", description = "Use this YCSB binding, a subclass of site.ycsb.DB.")
    @Nullable
    String dbClass;
}
