package io.reachbench.harness.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.harness.ModelRack;
import io.reachbench.harness.results.Estimate;
import io.reachbench.harness.results.Fingerprint;
import io.reachbench.harness.results.Gain;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.Results;
import io.reachbench.harness.results.ResultsJson;
import io.reachbench.harness.results.RunMark;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.results.Summary;
import io.reachbench.harness.series.RunTimeline;
import io.reachbench.metrics.CounterSample;
import io.reachbench.server.ServerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The arithmetic of comparisons, on one-second runs whose counts are given. */
class SummaryTest {
    @TempDir
    Path folder;

    @Test
    void aGainIsTheMedianOfEachRepeatsRatio() {
        Summary summary = summary(
                run("base", 0, 1000, 0, 500, 0),
                run("cache", 0, 9000, 10, 900, 0),
                run("base", 0, 500, 0, 250, 0),
                run("cache", 0, 1500, 10, 150, 0),
                run("base", 0, 1000, 0, 500, 0),
                run("cache", 0, 2000, 10, 200, 0),
                run("base", 0, 10, 0, 5, 0));
        assertThat(summary.gain("cache", RunMode.UNCAPPED)).isEqualTo(Gain.of(Estimate.of(9, 3, 2), List.of()));
        assertThat(summary.normalizedGain("cache")).isEqualTo(Gain.of(Estimate.of(5), List.of(RunMark.FEW_OPERATIONS)));
        assertThat(summary.gain("cache", RunMode.CAPPED)).isEqualTo(Gain.NOT_MEASURED);
    }

    @Test
    void writeBacksCountTowardsSaturationAndAnIdleServerWithholdsTheGain() {
        RunResult base = run("base", 100, 200, 0, 100, 0);
        assertThat(summary(base, run("cache", 100, 800, 10, 80, 15)).gain("cache", RunMode.CAPPED))
                .isEqualTo(Gain.of(Estimate.of(4), List.of()));
        assertThat(summary(base, run("cache", 100, 800, 10, 80, 0)).gain("cache", RunMode.CAPPED))
                .isEqualTo(Gain.withheld(RunMark.NOT_SATURATED));
    }

    @Test
    void theNormalizedGainIsCountedInTheLongestRuns() {
        Results results = new Results("", List.of("base", "cache"), List.of(Point.ONLY), Fingerprint.NONE, 0);
        Stream.of(
                        run("base", 0, 20, 0, 10, 0),
                        run("cache", 0, 20, 5, 10, 0),
                        run("base", 100, 200, 0, 100, 0),
                        run("cache", 100, 800, 400, 100, 0))
                .forEach(run -> results.add(run.record()));
        Summary summary = results.summary(Point.ONLY);

        assertThat(summary.normalizedFrom("cache")).isEqualTo(RunMode.CAPPED);
        assertThat(summary.normalizedOperations("cache")).isEqualTo(200);
        assertThat(summary.normalizedGain("cache").median()).isEqualTo(4);
    }

    @Test
    void anAccidentCostsOneRepeatAndAFailureAll() throws IOException {
        Summary whole = summary(
                run("base", 0, 100, 0, 50, 0),
                run("cache", 0, 200, 0, 50, 0),
                run("base", 0, 100, 0, 50, 0),
                run("cache", 0, 10, 0, 5, 0));

        Summary summary = withLastRun(whole, run -> run.put("pausedSeconds", 47).put("failed", 3));
        assertThat(summary.gain("cache", RunMode.UNCAPPED)).isEqualTo(Gain.of(Estimate.of(2), List.of()));
        assertThat(summary.figures("cache", RunMode.UNCAPPED).orElseThrow().marks())
                .contains(RunMark.PAUSED);

        summary = withLastRun(whole, run -> run.put("failed", 3));
        assertThat(summary.gain("cache", RunMode.UNCAPPED)).isEqualTo(Gain.withheld(RunMark.FAILED));
        assertThat(summary.figures("cache", RunMode.UNCAPPED).orElseThrow().withheld())
                .contains(RunMark.FAILED);
    }

    @Test
    void aRunThatKeptUpWithItsTargetGivesNoTimedGain() throws IOException {
        Summary summary = withLastRun(
                summary(run("base", 0, 100, 0, 50, 0), run("cache", 0, 200, 0, 50, 0)),
                run -> run.putObject("schedule").put("target", 200).put("missedTarget", false));

        assertThat(summary.gain("cache", RunMode.UNCAPPED)).isEqualTo(Gain.withheld(RunMark.MET_TARGET));
        assertThat(summary.normalizedGain("cache").estimate()).isNotNull();
    }

    /** The p99 of each second, in milliseconds. */
    @ParameterizedTest
    @CsvSource({"700 1250 1980, true", "500 500 500, false", "20 20 20 20 20 900, false", "900 400 100, false"})
    void onlyAQueueThatKeepsGrowingIsUnsettled(String waits, boolean unsettled) throws IOException {
        ObjectNode run = ResultsJson.object(run("base", 100, 200, 0, 100, 0).record());
        ObjectNode series = run.putObject("series");
        for (String millis : waits.split(" ", -1)) {
            series.withArrayProperty("p99").add(1000 * Long.parseLong(millis));
            series.withArrayProperty("seconds").add(series.get("p99").size());
        }

        assertThat(readBack(run).has(RunMark.UNSETTLED)).isEqualTo(unsettled);
    }

    @Test
    void theManualExplainsEveryMark() {
        assertThat(Path.of(System.getProperty("reachbench.home"), "docs/reference/method.md"))
                .content()
                .contains(Stream.of(RunMark.values())
                        .map(mark -> "| `" + mark.words() + "` |")
                        .toList());
    }

    @Test
    void aCacheThatAnswersNearlyAllGetsNoNormalizedGain() {
        assertThat(summary(run("base", 0, 1000, 0, 500, 0), run("cache", 0, 1000, 999, 1, 0))
                        .normalizedGain("cache"))
                .isEqualTo(Gain.withheld(RunMark.NOT_SERVER_BOUND));
    }

    @Test
    void aRunThatAnsweredNothingGivesNoGain() {
        Summary summary = summary(run("base", 0, 0, 0, 0, 0), run("cache", 0, 1000, 10, 100, 0));
        assertThat(summary.gain("cache", RunMode.UNCAPPED)).isEqualTo(Gain.NOT_MEASURED);
        assertThat(summary.normalizedGain("cache")).isEqualTo(Gain.NOT_MEASURED);
    }

    @Test
    void theRateFollowsTheLeastLoadedBusiestServerThatMatters() {
        assertThat(RateCapRules.chooseRate(List.of(
                        run("base", 0, 90_000, 0, 40_000, 0),
                        run("cache", 0, 99_000, 50_000, 3333, 0),
                        run("all", 0, 99_000, 99_000, 0, 0))))
                .isEqualTo(1200);
    }

    @Test
    void theWindowUnderACapFollowsABindingsOwnTimeout() {
        Binding own = new Binding() {
            @Override
            public String name() {
                return "own";
            }

            @Override
            public String summary() {
                return "A user's binding.";
            }

            @Override
            public List<Setting<?>> settings() {
                return List.of(ServerSettings.RATE, Setting.duration("timeout", "2s", "1ms", "1m", "Its own."));
            }

            @Override
            public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
                throw new UnsupportedOperationException();
            }
        };
        Trial trial = Trial.of(
                new InProcessRuntime(binding -> false, () -> false),
                own,
                Settings.empty().with("server.rate", "100"),
                Phase.RUN);
        assertThat(RateCapRules.maxOutstanding(trial)).isEqualTo(50);
    }

    /** The ranks are those of the usual table of the sign test. */
    @ParameterizedTest
    @CsvSource({"1,,", "5,,", "6,1,6", "8,1,8", "9,2,8", "12,3,10", "20,6,15", "100,40,61"})
    void theIntervalLiesBetweenRanksThatCoverTheMedian(int repeats, Double low, Double high) {
        Estimate estimate = Estimate.of(
                IntStream.range(0, repeats).mapToDouble(i -> repeats - i).toArray());
        assertThat(estimate).isEqualTo(new Estimate((repeats + 1) / 2.0, low, high, 1, repeats));
    }

    private Summary withLastRun(Summary summary, Consumer<ObjectNode> edit) throws IOException {
        List<RunRecord> runs = new ArrayList<>(summary.runs());
        ObjectNode last = ResultsJson.object(runs.remove(runs.size() - 1));
        edit.accept(last);
        runs.add(readBack(last));
        return new Summary(summary.bindings(), runs, List.of());
    }

    private RunRecord readBack(ObjectNode run) throws IOException {
        return ResultsJson.read(
                        Files.writeString(folder.resolve("run.json"), "{\"schema\": 1, \"runs\": [" + run + "]}"))
                .runs()
                .get(0);
    }

    private static Summary summary(RunResult... runs) {
        Results results = new Results("", List.of("base", "cache"), List.of(Point.ONLY), Fingerprint.NONE, 0);
        for (int i = 0; i < runs.length; i++) {
            results.add(new RunRecordBuilder(runs[i]).build(runs[i].binding(), Point.ONLY, i / 2 + 1));
        }
        return results.summary(Point.ONLY);
    }

    private static RunResult run(String name, long rate, int answered, int hits, long busiest, long writeBacks) {
        Settings settings = Settings.empty().with("server.rate", Long.toString(rate));
        Trial trial = Trial.of(
                new InProcessRuntime(binding -> false, () -> false), new ModelRack(name, 0), settings, Phase.RUN);
        OutcomeTally tally = new OutcomeTally();
        for (int i = 0; i < answered; i++) {
            tally.countAnsweredOperation();
            tally.countAnsweredRequest(i < hits);
        }
        CounterSample.Part server = new CounterSample.Part(
                Role.SERVER, 0, new TreeMap<>(Map.of(Role.REQUESTS, busiest, "writeBacks", writeBacks)));
        Measurement measured = new Measurement(
                1_000_000_000, tally, new CounterSample(List.of(server), List.of()), 0, false, List.of());
        return new RunResult(
                trial,
                RunPlan.from(settings, trial.extent()),
                Instant.EPOCH,
                measured,
                List.of(),
                Map.of(),
                List.of(),
                List.of(),
                List.of(),
                Duration.ZERO,
                RunTimeline.NONE,
                null);
    }
}
