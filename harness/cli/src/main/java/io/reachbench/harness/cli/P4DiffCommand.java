package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.bindings.rack.ProgramLibrary;
import io.reachbench.bmv2.Bmv2Program;
import io.reachbench.bmv2.Prerequisites;
import io.reachbench.bmv2.SimpleSwitch;
import io.reachbench.bmv2.diff.ProgramDiff;
import io.reachbench.p4.runtime.Program;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "diff",
        description = "Send the same random packets through the software switch and BMv2, and compare what comes out.",
        footer = {
            "",
            "Example:",
            "  ycsb p4 diff farreach.p4 --packets 100000 --seed 7",
            "",
            "It needs p4c-bm2-ss, simple_switch and the right to make a network namespace. See docs/guides/bmv2.md.",
            "Exit status: 0 the same, 1 they differ, 2 an invalid program or something missing, 3 an unsupported construct."
        })
final class P4DiffCommand extends Subcommand {
    @Option(names = "--packets", paramLabel = "N", description = "How many packets to send (default 100000).")
    long packets = 100_000;

    @Option(names = "--seed", paramLabel = "N", description = "Decides the packets (default 1).")
    long seed = 1;

    @Mixin
    P4Command.Source source;

    @Override
    public Integer call() {
        if (packets < 1 || packets > Integer.MAX_VALUE) {
            throw new BadInputException("--packets " + packets + ": expected 1 to " + Integer.MAX_VALUE);
        }
        ProgramDiff diff = new ProgramDiff(source.defines, packets, seed);
        Prerequisites.require("p4 diff");
        Path file = source.file;
        Program program = ProgramLibrary.BUNDLED.compile(file, diff.defines(), source.directories);
        Interruption interruption = ycsb.interruption;
        interruption.defer();
        Bmv2Program sameProgram = ProgramLibrary.BUNDLED.compileForBmv2(file, diff.defines(), source.directories);

        PrintWriter out = ycsb.out;
        out.println("macros: " + diff.defines());
        out.println("p4c: " + (sameProgram.warnings().isEmpty() ? "no warnings" : "\n" + sameProgram.warnings()));
        ProgramDiff.Agreement agreement = diff.run(program, sameProgram, interruption::requested);
        agreement.events().forEach((event, count) -> out.printf(Locale.ROOT, "%,11d %s%n", count, event.description()));
        out.printf(
                Locale.ROOT,
                "%s: %,d packets (seed %d) gave the same %,d frames on the software switch and on %s%n",
                file,
                packets,
                seed,
                agreement.frames(),
                SimpleSwitch.describe());
        return 0;
    }
}
