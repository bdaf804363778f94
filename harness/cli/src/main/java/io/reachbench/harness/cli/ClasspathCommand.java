package io.reachbench.harness.cli;

import picocli.CommandLine.Command;

@Command(
        name = "classpath",
        description = "Print ReachBench's class path, to compile a binding or to let YCSB's own client drive ours.",
        footer = {"", "Example:", "  javac -cp \"$(ycsb classpath)\" -d classes Memory.java"})
final class ClasspathCommand extends Subcommand {
    @Override
    public Integer call() {
        ycsb.out.println(System.getProperty("java.class.path"));
        return 0;
    }
}
