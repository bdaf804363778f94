package io.reachbench.harness.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code -db} and {@code -cp}, for the commands that can use a user's binding. */
final class BindingOptions {
    static final Set<String> COMMANDS = Set.of("load", "run", "shell", "compare", "sweep", "properties");

    @Option(names = "-db", paramLabel = "CLASS", description = "Use this YCSB binding, a subclass of site.ycsb.DB.")
    @Nullable
    String dbClass;

    @Option(
            names = "-cp",
            paramLabel = "JARS",
            description = "Where your own or YCSB's bindings are: jars, directories or wildcards, joined by colons.")
    List<String> classPaths = new ArrayList<>();
}
