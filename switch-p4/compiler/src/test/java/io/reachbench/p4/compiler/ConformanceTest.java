package io.reachbench.p4.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reachbench.p4.compiler.syntax.P4Exception;
import io.reachbench.p4.compiler.syntax.SourceOptions;
import io.reachbench.p4.runtime.Program;
import io.reachbench.p4.stf.Conformance;
import io.reachbench.p4.stf.Conformance.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Holds the compiler to p4c's own test corpus, in the checkout that P4C_SOURCE names. */
@Tag("slow")
class ConformanceTest {
    private static final int MIN_PASSING = 186;

    @Test
    void packetTestsPassOrAreRefusedByName() {
        assertThat(Conformance.run(checkout()))
                .filteredOn(outcome -> outcome.verdict() != Verdict.UNSUPPORTED)
                .allMatch(outcome -> outcome.verdict() == Verdict.PASSED)
                .hasSizeGreaterThanOrEqualTo(MIN_PASSING);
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

    private static Program compile(Path program) {
        return P4Compiler.compile(program, SourceOptions.NONE);
    }

    private static Path checkout() {
        String checkout = System.getenv("P4C_SOURCE");
        assumeTrue(checkout != null, "set P4C_SOURCE to a checkout of p4c to run its test corpus");
        return Path.of(checkout);
    }

    private static List<Path> corpus(String directory, String suffix) throws IOException {
        try (Stream<Path> files = Files.list(checkout().resolve("testdata").resolve(directory))) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }
}
