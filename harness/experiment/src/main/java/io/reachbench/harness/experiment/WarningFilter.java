package io.reachbench.harness.experiment;

import io.reachbench.client.driver.Progress;

/** For a run that is only a means to another. It is not profiled, and what is wrong is said of the run that counts. */
public record WarningFilter(RunObserver observer) implements RunObserver {
    @Override
    public void step(String what) {
        observer.step(what);
    }

    @Override
    public void progress(Progress progress) {
        observer.progress(progress);
    }

    @Override
    public void warn(String sentence) {}

    @Override
    public boolean stopRequested() {
        return observer.stopRequested();
    }
}
