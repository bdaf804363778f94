package io.reachbench.harness.cli;

import io.reachbench.bindings.rack.BundledPrograms;
import io.reachbench.p4.compiler.P4Exception;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(name = "p4", description = "Work with P4 programs.", subcommands = P4Command.Check.class)
final class P4Command {
    static final int UNSUPPORTED = 3;

    @ParentCommand
    Ycsb ycsb;

    @Command(
            name = "check",
            description = "Compile a program, and report its first error.",
            footer = {
                "",
                "Example:",
                "  ycsb p4 check switch-p4/programs/farreach.p4 -D SLOTS=1000",
                "",
                "Exit status: 0 it compiles, 2 it is invalid, 3 it is valid P4 but uses an unsupported construct."
            })
    static final class Check implements Callable<Integer> {
        @ParentCommand
        P4Command p4;

        @Parameters(paramLabel = "PROGRAM.p4", description = "A file, or the name of a bundled program.")
        Path program;

        @Option(names = "-D", paramLabel = "NAME=VALUE", description = "Define a preprocessor macro.")
        Map<String, String> defines = new LinkedHashMap<>();

        @Override
        public Integer call() {
            try {
                BundledPrograms.compile(program, defines);
            } catch (P4Exception e) {
                p4.ycsb.messages().say(String.valueOf(e.getMessage()));
                return e.unsupported() ? UNSUPPORTED : Ycsb.BAD_INPUT;
            }
            p4.ycsb.out().println(program + ": OK");
            return 0;
        }
    }
}
