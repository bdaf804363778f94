package io.reachbench.harness.experiment;

import io.reachbench.client.driver.Progress;
import io.reachbench.harness.series.Profile;
import org.jspecify.annotations.Nullable;

/** The user's side of a run: is told what happens, and may ask for it to stop. */
public interface RunObserver {
    /** Announces what is about to be done, in a few words. */
    void step(String what);

    /** A part of the last step. */
    default void detail(String what) {
        step("  " + what);
    }

    void progress(Progress progress);

    default boolean showsStatus() {
        return false;
    }

    /** The state of the run that is under way, in a line that replaces the last. */
    default void status(String line) {}

    /** May be called from any thread, and again with the same text. */
    void warn(String sentence);

    boolean stopRequested();

    /** Starts recording the run that is about to be made, if the user asked for that. */
    default @Nullable Profile startProfile() {
        return null;
    }

    /** For loads and probes. Hides their warnings, since the measured run repeats them, and does not profile them. */
    default RunObserver withoutWarnings() {
        return new Filtered(this, true, false);
    }

    /** Shows warnings alone. */
    default RunObserver withoutSteps() {
        return new Filtered(this, false, true);
    }

    /** Passes on part of what it is told. Progress goes with the steps. */
    record Filtered(RunObserver user, boolean showsSteps, boolean showsWarnings) implements RunObserver {
        @Override
        public void step(String what) {
            if (showsSteps) {
                user.step(what);
            }
        }

        @Override
        public void detail(String what) {
            if (showsSteps) {
                user.detail(what);
            }
        }

        @Override
        public void progress(Progress progress) {
            if (showsSteps) {
                user.progress(progress);
            }
        }

        @Override
        public boolean showsStatus() {
            return showsSteps && user.showsStatus();
        }

        @Override
        public void status(String line) {
            user.status(line);
        }

        @Override
        public void warn(String sentence) {
            if (showsWarnings) {
                user.warn(sentence);
            }
        }

        @Override
        public boolean stopRequested() {
            return user.stopRequested();
        }
    }
}
