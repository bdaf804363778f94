package io.reachbench.p4.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reachbench.p4.runtime.Program;
import io.reachbench.p4.stf.Stf;
import io.reachbench.p4.stf.StfException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the compiler to p4c's own test corpus, in the checkout that P4C_SOURCE names. */
class ConformanceTest {
    private static final int MIN_PASSING = 180;

    @Test
    void packetTestsPassOrAreRefusedByName() throws IOException {
        int passed = 0;
        List<String> refused = new ArrayList<>();
        List<String> wrong = new ArrayList<>();
        for (Path test : corpus("p4_16_samples", ".stf")) {
            Path program = test.resolveSibling(test.getFileName().toString().replace(".stf", ".p4"));
            if (!Files.exists(program) || !usesV1Model(program)) {
                continue;
            }
            try {
                Stf.Result result = Stf.run(compile(program), test);
                wrong.addAll(result.failures());
                passed += result.passed() ? 1 : 0;
            } catch (P4Exception e) {
                (e.unsupported() ? refused : wrong)
                        .add(e.getMessage().lines().findFirst().orElseThrow());
            } catch (StfException e) {
                (e.unsupported() ? refused : wrong).add(e.getMessage());
            }
        }
        System.out.printf(
                "%d passed, %d refused, %d wrong%n%s%n",
                passed, refused.size(), wrong.size(), String.join("\n", refused));
        assertThat(wrong).isEmpty();
        assertThat(passed).isGreaterThanOrEqualTo(MIN_PASSING);
    }

    @Test
    void invalidProgramsNeverCrashTheCompiler() throws IOException {
        List<Path> programs = corpus("p4_16_errors", ".p4");
        int accepted = 0;
        for (Path program : programs) {
            try {
                compile(program);
                accepted++;
            } catch (P4Exception e) {
                assertThat(e.getMessage()).containsPattern("^\\S+:\\d+:\\d+: ");
            }
        }
        System.out.printf("%d of %d invalid programs refused%n", programs.size() - accepted, programs.size());
        // A few break only rules of p4c's back ends, which this compiler does not enforce.
        assertThat(accepted).isLessThan(programs.size() / 25);
    }

    /** Some programs get v1model from a skeleton that they include. */
    private static boolean usesV1Model(Path program) throws IOException {
        return Pattern.compile("#\\s*include\\s*[<\"](v1model|arith.*skeleton)\\.p4")
                .matcher(Files.readString(program))
                .find();
    }

    private static Program compile(Path program) {
        return P4Compiler.compile(program, Map.of(), name -> Optional.empty());
    }

    private static List<Path> corpus(String directory, String suffix) throws IOException {
        String checkout = System.getenv("P4C_SOURCE");
        assumeTrue(checkout != null, "set P4C_SOURCE to a checkout of p4c to run its test corpus");
        try (Stream<Path> files = Files.list(Path.of(checkout, "testdata", directory))) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }
}
