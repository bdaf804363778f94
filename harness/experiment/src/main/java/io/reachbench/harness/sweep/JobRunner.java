package io.reachbench.harness.sweep;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.harness.diagnosis.Diagnosis;
import io.reachbench.harness.experiment.InitialLoad;
import io.reachbench.harness.experiment.JitWarmup;
import io.reachbench.harness.experiment.RateCapRules;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.experiment.TrialRunner;
import io.reachbench.harness.report.Diagnoses;
import io.reachbench.harness.report.ResultsFile;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.rotation.Rotation;
import io.reachbench.harness.rotation.RotationResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Makes one run on its data, whether plain, a rotation or a search, and describes it for {@code results.json}. */
record JobRunner(Datasets datasets, RunObserver observer) {
    /** The survey's diagnosis would say nothing of the rounds that the total comes from. */
    private static void diagnose(ObjectNode run, RotationResult rotated) {
        if (!rotated.paused().isZero()) {
            Diagnoses.put(
                    run,
                    Diagnosis.ofPause(
                            (double) rotated.paused().toMillis() / 1e3,
                            rotated.survey().measured().seconds()
                                    + rotated.merged().seconds()));
        } else if (rotated.merged().interrupted()) {
            run.remove("diagnosis");
        } else {
            Diagnoses.put(
                    run,
                    Diagnosis.ofRotation(rotated.saturated(), rotated.rounds().size(), rotated.roundsNotServerBound()));
        }
    }

    /** Returns a rate for capped runs. */
    long probe(List<Trial> probes) {
        List<RunResult> results = new ArrayList<>();
        for (Trial probe : probes) {
            once(probe, probe.binding().name() + ": a short trial run", observer.withoutWarnings())
                    .ifPresent(results::add);
            results.forEach(result -> InitialLoad.requireSuccess(result, "probing"));
        }
        return RateCapRules.chooseRate(results);
    }

    /** Returns nothing if the user stopped things before the run began. */
    Optional<ObjectNode> run(Job job, Trial trial, String label) {
        Optional<Duration> p99 = job.entry().p99();
        if (p99.isPresent()) {
            observer.step(label);
            return RateSearch.run(
                            trial,
                            p99.get(),
                            step -> JitWarmup.untilWarm(
                                    observer, () -> once(step, "  " + pace(step), observer.withoutWarnings())))
                    .map(outcome -> describe(outcome, p99.get()));
        }
        if (job.mode() == RunMode.ROTATION) {
            return datasets.use(trial, placed -> {
                observer.step(label);
                return describe(Rotation.run(placed, observer));
            });
        }
        return JitWarmup.untilWarm(observer, () -> once(trial, label, observer)).map(ResultsFile::describe);
    }

    private Optional<RunResult> once(Trial trial, String label, RunObserver listener) {
        return datasets.use(trial, placed -> {
            observer.step(label);
            return new TrialRunner(placed, listener).run();
        });
    }

    private static String pace(Trial trial) {
        double target = trial.settings().get(DriverSettings.TARGET);
        return target == 0 ? "flat out" : String.format(Locale.ROOT, "at %,.0f op/s", target);
    }

    private ObjectNode describe(RateSearch.Outcome outcome, Duration limit) {
        ObjectNode json = ResultsFile.describe(outcome.run()).put("interrupted", outcome.interrupted());
        json.putObject("search")
                .put("p99Micros", limit.toNanos() / 1000)
                .put("met", outcome.met())
                .put("flatOut", outcome.flatOut())
                .set("steps", ResultsFile.tree(outcome.steps()));
        outcome.run().warnings().forEach(observer::warn);
        return json;
    }

    /** The survey's description, in which the rounds replace the throughput, the operations and their latency. */
    private ObjectNode describe(RotationResult rotated) {
        ObjectNode json = ResultsFile.describe(rotated.survey())
                .put("mode", RunMode.ROTATION.toString())
                .put("throughput", rotated.throughput())
                .put("pausedSeconds", (double) rotated.paused().toMillis() / 1e3)
                .put("incomplete", !rotated.losses().isEmpty());
        json.set("losses", ResultsFile.tree(rotated.losses()));
        diagnose(json, rotated);
        ResultsFile.replaceOperations(json, rotated.merged());
        ObjectNode rotation = json.putObject("rotation")
                .put("busiest", rotated.busiest())
                .put("saturated", rotated.saturated())
                .put("roundsNotServerBound", rotated.roundsNotServerBound())
                .put("sharedCore", rotated.sharing())
                .put("surveyThroughput", rotated.survey().measured().throughput())
                .put("fromAlone", rotated.fromAlone());
        rotated.atFullLoad().ifPresent(estimate -> rotation.put("atFullLoad", estimate));
        rotation.set("rounds", ResultsFile.tree(rotated.rounds()));
        ArrayNode warnings = json.withArrayProperty("warnings");
        for (String caveat : rotated.caveats()) {
            warnings.add(caveat);
            observer.warn(caveat);
        }
        return json;
    }
}
