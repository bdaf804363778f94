package io.reachbench.harness.experiment;

import io.reachbench.client.driver.Progress;

/** The user's side of a run: hears what happens, and may ask for it to stop. */
public interface Observer {
    /** Announces what is about to be done, in a few words. */
    void step(String what);

    void progress(Progress progress);

    /** May be called from any thread, and again with the same text. */
    void warn(String sentence);

    boolean stopRequested();
}
