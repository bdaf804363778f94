package io.reachbench.client.driver;

import io.reachbench.client.measure.Measurement;

/** Keeps a run in step with those of other processes. Each call is on the driver's thread, and made at most once. */
public interface StartBarrier {
    /** For a run that waits for nobody. */
    StartBarrier NONE = new StartBarrier() {};

    /** The sessions are open. The run begins when this returns. */
    default void awaitStart() {}

    /** The measured period is over, and its last reading has been handed on. */
    default void periodEnded() {}

    /** Every operation has ended. The sessions close when this returns, which may make work for the store. */
    default void awaitClosing() {}

    /** The sessions have been closing for a second, and may never finish. {@code soFar} lacks only that. */
    default void closingIsSlow(Measurement soFar) {}
}
