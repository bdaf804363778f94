package io.reachbench.harness.cli;

import io.reachbench.api.RunFailedException;
import io.reachbench.client.driver.Progress;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.series.Profile;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The messages of a {@code load} or {@code run}, and a way to save its figures while its binding is slow to close. */
record SavingObserver(Messages messages, Consumer<RunResult> save) implements RunObserver {
    @Override
    public void closingIsSlow(RunResult soFar) {
        messages.say("Waiting for " + soFar.binding() + " to close. Measured so far: "
                + soFar.measured().operations()
                + " operations in " + soFar.measured().periodNanos() / 1_000_000 + " ms, with a median latency of "
                + soFar.measured().latencyMicros().getValueAtPercentile(50) + " us.");
        try {
            save.accept(soFar);
        } catch (RunFailedException e) {
            // The final save is tried all the same, and fails the command.
            messages.warn(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void step(String what) {
        messages.step(what);
    }

    @Override
    public void progress(Progress progress) {
        messages.progress(progress);
    }

    @Override
    public void warn(String sentence) {
        messages.warn(sentence);
    }

    @Override
    public boolean stopRequested() {
        return messages.stopRequested();
    }

    @Override
    public @Nullable Profile startProfile() {
        return messages.startProfile();
    }
}
