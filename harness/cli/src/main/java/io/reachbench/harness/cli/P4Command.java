package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.bindings.rack.ProgramLibrary;
import io.reachbench.p4.compiler.CompiledProgram;
import io.reachbench.p4.compiler.CompiledProgram.Memory;
import io.reachbench.p4.compiler.fit.Bound;
import io.reachbench.p4.compiler.fit.Target;
import io.reachbench.p4.stf.Conformance;
import io.reachbench.p4.stf.Conformance.Outcome;
import io.reachbench.p4.stf.Conformance.Verdict;
import io.reachbench.p4.stf.Stf;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "p4",
        description = "Work with P4 programs.",
        subcommands = {P4Command.Check.class, P4Command.PacketTest.class, P4Command.Corpus.class, P4DiffCommand.class})
final class P4Command {
    @Command
    static final class Source {
        @Parameters(index = "0", paramLabel = "PROGRAM.p4", description = "A file, or the name of a bundled program.")
        Path file;

        @Option(names = "-D", paramLabel = "NAME=VALUE", description = "Define a preprocessor macro.")
        Map<String, String> defines = new LinkedHashMap<>();

        @Option(names = "-I", paramLabel = "DIRECTORY", description = "Also seek included files here.")
        List<Path> directories = new ArrayList<>();

        CompiledProgram compile() {
            directories.stream()
                    .filter(directory -> !Files.isDirectory(directory))
                    .findFirst()
                    .ifPresent(directory -> {
                        throw new BadInputException("-I " + directory + ": there is no such directory");
                    });
            return ProgramLibrary.BUNDLED.compile(file, defines, directories);
        }
    }

    @Command(
            name = "check",
            description =
                    "Compile a program, list its memory, and warn of register orders that hardware cannot follow.",
            footer = {
                "",
                "Example:",
                "  ycsb p4 check switch-p4/programs/farreach.p4 -D SLOTS=1000 --target tofino1",
                "",
                "Exit status: 0 it compiles, 1 it cannot fit the target, 2 it is invalid, 3 it is valid P4 but unsupported."
            })
    static final class Check extends Subcommand {
        private static final int MAX_CAUSES = 25;

        @Mixin
        Source source;

        @Option(
                names = "--target",
                paramLabel = "tofino1|tofino2",
                description = "Give lower bounds on what it needs of this chip, and say if they rule it out.")
        @Nullable
        Target target;

        @Override
        public Integer call() {
            PrintWriter out = ycsb.out;
            CompiledProgram program = source.compile();
            List<String> warnings = program.warnings();
            warnings.forEach(ycsb.messages::say);
            out.println(source.file + ": OK");
            print(program.memory(), out);
            out.println("Register order: " + warnings.size() + (warnings.size() == 1 ? " warning" : " warnings"));
            return target == null || notRuledOut(program.bounds(target), target, out) ? 0 : Ycsb.FAILED;
        }

        private static boolean notRuledOut(List<Bound> bounds, Target target, PrintWriter out) {
            out.printf("%n%-14s %9s %10s%n", target.title, "At least", "Available");
            bounds.forEach(bound -> out.printf(
                    Locale.ROOT, "%-14s %,9d %,10d%n", bound.resource(), bound.atLeast(), bound.available()));
            List<Bound> exceeded = bounds.stream().filter(Bound::exceeded).toList();
            for (Bound bound : exceeded) {
                out.println(target.title + ": cannot fit: " + bound.resource());
                bound.causes().stream().limit(MAX_CAUSES).forEach(cause -> out.println("  " + cause));
                if (bound.causes().size() > MAX_CAUSES) {
                    out.println("  and " + (bound.causes().size() - MAX_CAUSES) + " more");
                }
            }
            if (exceeded.isEmpty()) {
                out.println(target.title
                        + ": not ruled out. These are lower bounds, so the chip's own compiler may still refuse it.");
            }
            return exceeded.isEmpty();
        }

        private static void print(List<Memory> memory, PrintWriter out) {
            if (!memory.isEmpty()) {
                out.printf("%-8s %11s %6s %13s  %s%n", "Kind", "Entries", "Bits", "Bytes", "Name");
            }
            Map<String, Long> totals = new LinkedHashMap<>();
            for (Memory item : memory) {
                out.printf(
                        Locale.ROOT,
                        "%-8s %,11d %,6d %,13d  %s%n",
                        item.kind(),
                        item.entries(),
                        item.bits(),
                        item.bytes(),
                        item.name());
                totals.merge(item.kind(), item.bytes(), Long::sum);
            }
            totals.forEach((kind, bytes) -> out.printf(Locale.ROOT, "All %ss: %,d bytes%n", kind, bytes));
        }
    }

    @Command(
            name = "test",
            description = "Run a packet test in p4c's STF format.",
            footer = {
                "",
                "Example:",
                "  ycsb p4 test switch-p4/programs/tests/farreach.p4 switch-p4/programs/tests/writeback.stf",
                "",
                "Exit status: 0 it passes, 1 it fails, 2 the program or test is invalid, 3 either is unsupported."
            })
    static final class PacketTest extends Subcommand {
        @Mixin
        Source source;

        @Parameters(index = "1", paramLabel = "TEST.stf", description = "Table entries, packets and what to expect.")
        Path test;

        @Option(names = "--trace", description = "Show each packet's parser states, lookups and register changes.")
        boolean trace;

        @Override
        public Integer call() {
            PrintWriter out = ycsb.out;
            CompiledProgram program = source.compile();
            Stf.Result result = trace ? Stf.trace(program, test, out::println) : Stf.run(program, test);
            result.failures().forEach(out::println);
            out.println(test + ": " + (result.passed() ? "PASS" : "FAIL") + " (packets: " + result.packetsIn() + " in, "
                    + result.packetsOut() + " out)");
            return result.passed() ? 0 : Ycsb.FAILED;
        }
    }

    @Command(
            name = "conformance",
            description = "Run the v1model packet tests of p4c's own test suite.",
            footer = {
                "",
                "Example:",
                "  ycsb p4 conformance ~/p4c",
                "",
                "Exit status: 0 each test passes or is unsupported, 1 one is wrong or crashes, 2 there are no tests."
            })
    static final class Corpus extends Subcommand {
        @Parameters(paramLabel = "P4C_CHECKOUT", description = "A directory that has testdata/p4_16_samples.")
        Path checkout;

        @Override
        public Integer call() {
            PrintWriter out = ycsb.out;
            List<Outcome> outcomes = Conformance.run(checkout);
            for (Outcome outcome : outcomes) {
                if (outcome.verdict() != Verdict.PASSED) {
                    out.println(outcome.verdict() + " " + outcome.test() + ": " + outcome.cause());
                }
            }
            out.println(Conformance.summary(outcomes));
            return outcomes.stream().anyMatch(Outcome::failed) ? Ycsb.FAILED : 0;
        }
    }
}
