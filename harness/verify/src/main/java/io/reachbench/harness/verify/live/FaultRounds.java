package io.reachbench.harness.verify.live;

import io.reachbench.api.Deployment;
import java.util.List;

/** The faults that suit one kind of cluster. What they report covers the rounds so far, so it holds after a failure. */
interface FaultRounds {
    /** Causes each kind of fault so many times, while the {@link RecordedLoad} runs on {@code deployment}. */
    void run(Deployment deployment, int ofEach);

    /** A sentence that counts the faults. */
    String faults();

    /** What was measured, a line for each figure. */
    List<String> findings();
}
