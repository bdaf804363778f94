package io.reachbench.p4.stf;

import io.reachbench.p4.compiler.P4Compiler;
import io.reachbench.p4.compiler.syntax.P4Exception;
import io.reachbench.p4.compiler.syntax.SourceOptions;
import io.reachbench.text.UserText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the v1model packet tests in a checkout of p4c. */
public final class Conformance {
    /** Some programs get v1model from a skeleton that they include. */
    private static final Pattern V1MODEL = Pattern.compile("#\\s*include\\s*[<\"](v1model|arith.*skeleton)\\.p4");

    /** Every test of the corpus is valid, so calling one invalid is as {@code WRONG} as sending a wrong packet. */
    public enum Verdict {
        PASSED,
        UNSUPPORTED,
        WRONG,
        CRASHED
    }

    /** {@code cause} is one line, and empty for a test that passed. */
    public record Outcome(String test, Verdict verdict, String cause) {
        public boolean failed() {
            return verdict == Verdict.WRONG || verdict == Verdict.CRASHED;
        }
    }

    private Conformance() {}

    /**
     * Gives each test's outcome, in the order of their names.
     *
     * @throws P4Exception if the directory holds no such tests
     */
    public static List<Outcome> run(Path checkout) {
        Path samples = checkout.resolve("testdata").resolve("p4_16_samples");
        if (!Files.isDirectory(samples)) {
            throw new P4Exception(checkout + ": not a checkout of p4c: it has no testdata/p4_16_samples", false);
        }
        List<Outcome> outcomes = new ArrayList<>();
        try (Stream<Path> files = Files.list(samples)) {
            for (Path test : files.filter(file -> file.toString().endsWith(".stf"))
                    .sorted()
                    .toList()) {
                String name = test.getFileName().toString().replaceFirst("\\.stf$", "");
                Path program = samples.resolve(name + ".p4");
                if (Files.isRegularFile(program)
                        && V1MODEL.matcher(UserText.decode(Files.readAllBytes(program)))
                                .find()) {
                    outcomes.add(run(name, program, test));
                }
            }
        } catch (IOException e) {
            throw new P4Exception(samples + ": cannot be read: " + e, false);
        }
        if (outcomes.isEmpty()) {
            throw new P4Exception(samples + ": it has no v1model packet tests", false);
        }
        return outcomes;
    }

    /** As in {@code 5 tests: 4 passed, 1 unsupported, 0 wrong, 0 crashed}. */
    public static String summary(List<Outcome> outcomes) {
        List<Verdict> verdicts = outcomes.stream().map(Outcome::verdict).toList();
        return Arrays.stream(Verdict.values())
                .map(verdict -> Collections.frequency(verdicts, verdict) + " "
                        + verdict.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", ", outcomes.size() + " tests: ", ""));
    }

    private static Outcome run(String name, Path program, Path test) {
        try {
            Stf.Result result = Stf.run(P4Compiler.compile(program, SourceOptions.NONE), test);
            return result.passed()
                    ? new Outcome(name, Verdict.PASSED, "")
                    : new Outcome(name, Verdict.WRONG, result.failures().get(0));
        } catch (P4Exception e) {
            Verdict verdict = e.unsupported() ? Verdict.UNSUPPORTED : Verdict.WRONG;
            return new Outcome(name, verdict, firstLine(String.valueOf(e.getMessage())));
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            return new Outcome(name, Verdict.CRASHED, firstLine(e.toString()));
        }
    }

    private static String firstLine(String text) {
        return text.lines().findFirst().orElse("");
    }
}
