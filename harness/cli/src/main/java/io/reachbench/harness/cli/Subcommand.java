package io.reachbench.harness.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** A command of {@code ycsb}, at any depth, which returns its exit status. */
@Command
abstract class Subcommand implements Callable<Integer> {
    /** Set once the command line has been parsed. */
    Ycsb ycsb;
}
