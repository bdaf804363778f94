package io.reachbench.harness.experiment;

import io.reachbench.client.driver.Progress;
import io.reachbench.harness.series.Profile;
import org.jspecify.annotations.Nullable;

/** The user's side of a run: hears what happens, and may ask for it to stop. */
public interface RunObserver {
    /** Announces what is about to be done, in a few words. */
    void step(String what);

    void progress(Progress progress);

    /** May be called from any thread, and again with the same text. */
    void warn(String sentence);

    boolean stopRequested();

    /** The sessions are slow to close. {@code soFar} is the result for now, with that among its losses. */
    default void closingIsSlow(RunResult soFar) {}

    /** Starts recording the run that is about to be made, if the user asked for that. */
    default @Nullable Profile startProfile() {
        return null;
    }
}
