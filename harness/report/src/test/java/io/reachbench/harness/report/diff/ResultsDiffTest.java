package io.reachbench.harness.report.diff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.harness.results.ResultsFile;
import io.reachbench.harness.results.ResultsJson;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Verdicts on invented repeats. */
class ResultsDiffTest {
    @TempDir
    Path folder;

    private final SplittableRandom random = new SplittableRandom(1);

    /** From the tables of the Mann-Whitney test: one more than the critical value of U at 5%, two-sided. */
    @ParameterizedTest
    @CsvSource({"3, 3, 0", "4, 4, 1", "6, 6, 6", "5, 12, 12", "10, 10, 24", "20, 20, 128", "30, 30, 317"})
    void theIntervalIsThatOfTheTables(int n, int m, int rank) {
        assertThat(Shift.rankOfLow(n, m)).isCloseTo(rank, within(n * m > 400 ? 1 : 0));
        assertThat(Shift.rankOfLow(m, n)).isEqualTo(Shift.rankOfLow(n, m));
    }

    @Test
    void theIntervalHoldsTheTrueChangeNineteenTimesInTwenty() {
        long held = IntStream.range(0, 2000)
                .mapToObj(trial -> Shift.of(noisy(7, 1, 0.2), noisy(9, 0.8, 0.2)))
                .filter(shift -> shift.low() <= 0.8 && 0.8 <= shift.high())
                .count();
        assertThat(held).isBetween(1880L, 1960L);
    }

    @ParameterizedTest
    @CsvSource({
        "8, 1, 0.005, 100, WITHIN",
        "8, 0.97, 0.005, 100, WITHIN",
        "8, 1.2, 0.005, 100, BETTER",
        "8, 0.85, 0.02, 100, REGRESSION",
        "8, 0.95, 0.2, 100, UNCLEAR",
        "1, 0.85, 0, 100, UNCLEAR",
        "1, 0.3, 0, 100, REGRESSION",
        // The machine explains the loss, or a faster one may hide a loss.
        "8, 0.7, 0.005, 70, UNCLEAR",
        "8, 1, 0.005, 140, UNCLEAR",
        "8, 0.5, 0.005, 80, REGRESSION"
    })
    void aVerdictNeedsTheWholeInterval(int repeats, double factor, double noise, int speed, Verdict expected)
            throws IOException {
        ResultsFile old = file(noisy(repeats, 1, noise), run -> {});
        ResultsFile now = file(
                noisy(repeats, factor, noise), run -> run.putObject("facts").put("machineSpeed", "" + speed));
        assertThat(new ResultsDiff(old, now, 0.05).verdict()).isEqualTo(expected);
    }

    @Test
    void aFailureIsARegressionAndAnotherMachineIsNot() throws IOException {
        ResultsFile old = file(noisy(6, 1, 0.01), run -> {});
        assertThat(printed(
                        old,
                        file(noisy(6, 1, 0.01), run -> run.putArray("errors").add("lost"))))
                .contains("failed", "Regression: ");
        assertThat(printed(
                        old,
                        file(
                                noisy(6, 0.3, 0.01),
                                run -> run.putObject("machine")
                                        .put("cpu", "slow")
                                        .put("cores", 1))))
                .contains("cannot tell: another machine", "1 x slow", "Too noisy");
        assertThat(printed(old, file(noisy(6, 1, 0.01), run -> run.put("interrupted", true))))
                .contains("interrupted", "Too noisy");
    }

    @Test
    void latencyIsJudgedOnlyAtOneLoadAndThroughputInUnitsOfItsCap() throws IOException {
        ResultsFile old = file(noisy(6, 1, 0.01), run -> {});
        Consumer<ObjectNode> slower =
                run -> run.withObjectProperty("latencyMicros").put("p99", 900);
        assertThat(printed(old, file(noisy(6, 1, 0.01), slower))).containsPattern("p99 .* regression");
        assertThat(printed(
                        old,
                        file(
                                noisy(6, 1, 0.01),
                                slower.andThen(
                                        run -> run.withObjectProperty("plan").put("window", 64)))))
                .contains("the loads differ", "No regression");
        assertThat(printed(file(noisy(6, 1, 0.01), cappedAt(2000)), file(noisy(6, 0.5, 0.01), cappedAt(1000))))
                .contains("ok: in units of the cap", "No regression");
    }

    private static Consumer<ObjectNode> cappedAt(int rate) {
        return run ->
                run.put("mode", "capped").putObject("cap").put("rate", rate).put("saturated", true);
    }

    private double[] noisy(int count, double factor, double noise) {
        return DoubleStream.generate(() -> factor * Math.exp(noise * random.nextGaussian()))
                .limit(count)
                .toArray();
    }

    private static String printed(ResultsFile old, ResultsFile now) {
        StringWriter out = new StringWriter();
        new ResultsDiff(old, now, 0.05).print(new PrintWriter(out), false);
        return out.toString();
    }

    private ResultsFile file(double[] factors, Consumer<ObjectNode> edit) throws IOException {
        ObjectNode file = new ObjectMapper().createObjectNode().put("schema", 1);
        for (int i = 0; i < factors.length; i++) {
            ObjectNode run = file.withArrayProperty("runs")
                    .addObject()
                    .put("binding", "direct")
                    .put("mode", "uncapped")
                    .put("repeat", i + 1)
                    .put("seconds", 10)
                    .put("answeredInPeriod", 1000)
                    .put("throughput", 1e5 * factors[i]);
            run.putObject("latencyMicros").put("p50", 100).put("p99", 300);
            run.putObject("plan").put("threads", 1).put("window", 32);
            run.putObject("facts").put("machineSpeed", "100");
            run.putObject("machine").put("cpu", "fast").put("cores", 2);
            edit.accept(run);
        }
        return ResultsJson.read(Files.writeString(folder.resolve("results.json"), file.toString()));
    }
}
