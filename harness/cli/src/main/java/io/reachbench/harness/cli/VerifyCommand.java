package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Settings;
import io.reachbench.harness.cluster.ProcessRuntime;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.verify.Verification;
import io.reachbench.harness.verify.live.LiveVerification;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.text.Secrets;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "verify",
        description = "Check that a binding gives right answers and loses nothing, under faults.",
        footer = {
            "",
            "Examples:",
            "  ycsb verify farreach --schedules 100000",
            "  ycsb verify farreach --live",
            "  ycsb verify morphling --live",
            "  ycsb verify farreach -p switch.program=mine.p4"
        })
final class VerifyCommand extends Subcommand {
    private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final int DEFAULT_KILLS = 20;

    @Parameters(paramLabel = "BINDING", description = "The system to check, such as farreach.")
    String bindingName;

    @Option(names = "--seed", paramLabel = "N", description = "The first schedule's seed (default: random).")
    @Nullable
    Long seed;

    @Option(names = "--schedules", paramLabel = "N", description = "How many to run (default: ${DEFAULT-VALUE}).")
    long schedules = Verification.ROUND;

    @Option(names = "-p", paramLabel = "NAME=VALUE", description = "Fix a property that would be drawn at random.")
    List<String> assignments = new ArrayList<>();

    @Option(names = "--live", description = "Check real processes, sockets and storage under kill -9 instead.")
    boolean live;

    @Option(
            names = "--kills",
            paramLabel = "N",
            description = "With --live: kills of each kind of role, or rounds of each fault of a leader (default: 20).")
    @Nullable
    Integer kills;

    @Option(
            names = "--cluster",
            paramLabel = "FILE",
            description = "With --live: start the roles on this file's hosts.")
    @Nullable
    Path cluster;

    @Spec
    CommandSpec spec;

    private long nextProgress = System.nanoTime() + PROGRESS_NANOS;

    @Override
    public Integer call() {
        Binding binding = ycsb.catalog().binding(bindingName);
        Configuration configuration = Configuration.read(List.of(), assignments, ycsb.catalog());
        configuration.check(List.of(binding), List.of(), ycsb.catalog(), ycsb.messages::warn);
        long firstSeed = seed == null ? ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE) : seed;
        ycsb.interruption.defer();
        if (live ? spec.commandLine().getParseResult().hasMatchedOption("--schedules") : kills != null) {
            throw new BadInputException(live ? "--schedules does not go with --live" : "--kills needs --live");
        }
        if (cluster != null && !live) {
            throw new BadInputException("--cluster needs --live");
        }
        Settings settings = configuration.settingsFor(binding);
        return live ? verifyLive(binding, settings, firstSeed) : simulate(binding, settings, firstSeed);
    }

    private int verifyLive(Binding binding, Settings settings, long liveSeed) {
        ProcessRuntime runtime = cluster == null
                ? ProcessRuntime.here(ycsb.catalog(), ycsb.messages)
                : ProcessRuntime.read(cluster, List.of(binding), ycsb.catalog(), ycsb.messages);
        LiveVerification.Report report = LiveVerification.run(
                binding, settings, kills == null ? DEFAULT_KILLS : kills, liveSeed, runtime, ycsb.messages);
        PrintWriter out = ycsb.out;
        out.println(binding.name()
                + (report.failure().isPresent() ? ": FAILED" : ": linearizable, and no acknowledged write was lost,")
                + " with seed " + liveSeed + ".");
        report.failure().ifPresent(out::println);
        report.lines().forEach(out::println);
        return report.failure().isPresent() ? Ycsb.FAILED : 0;
    }

    private int simulate(Binding binding, Settings settings, long firstSeed) {
        TopologyBinding declared = TopologyBinding.of(binding)
                .orElseThrow(() -> new BadInputException(binding.name() + " cannot run in the simulation"));
        if (schedules < 1) {
            throw new BadInputException("--schedules " + schedules + ": expected at least 1");
        }
        Verification.Result result = Verification.run(declared, settings, firstSeed, schedules, this::goOn);
        result.warnings().forEach(ycsb.messages::warn);
        PrintWriter out = ycsb.out;
        if (result.failure().isPresent()) {
            Verification.Failure failure = result.failure().get();
            out.println(binding.name() + ": FAILED with seed " + failure.seed());
            out.println(failure.report());
            out.println("Setup: " + Secrets.maskText(failure.setup()));
            out.println("To repeat it, run the same command with --seed " + failure.seed() + " --schedules 1");
            return Ycsb.FAILED;
        }
        out.printf(
                Locale.ROOT,
                "%s: %,d schedules passed, from seed %d.%n%s.%n",
                binding.name(),
                result.coverage().schedules(),
                firstSeed,
                result.coverage().describe());
        if (result.coverage().cutShort() > 0) {
            ycsb.messages.warn(
                    result.coverage().cutShort()
                            + " of the long schedules stopped early, at an operation that failed within the deadlines that you set.");
        } else if (result.coverage().longSchedules() < 2) {
            out.printf(
                    Locale.ROOT,
                    "It takes %,d schedules to include both long ones, which use every slot, lane and length.%n",
                    Verification.ROUND);
        }
        if (!result.unreached().isEmpty()) {
            out.println("Never reached, and so not checked:");
            result.unreached().forEach(branch -> out.println("  " + branch));
        }
        return 0;
    }

    private synchronized boolean goOn(long begun) {
        if (System.nanoTime() - nextProgress >= 0) {
            nextProgress = System.nanoTime() + PROGRESS_NANOS;
            ycsb.messages.say(String.format(Locale.ROOT, "%,d of %,d schedules", begun, schedules));
        }
        return !ycsb.interruption.requested();
    }
}
