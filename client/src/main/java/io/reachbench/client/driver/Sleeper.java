package io.reachbench.client.driver;

import java.util.concurrent.locks.LockSupport;

/** How the driver's thread waits. It comes with the driver's clock, so that a test can supply both. */
public interface Sleeper {
    Sleeper SYSTEM = LockSupport::parkNanos;

    /** Waits for at most that long. It may return sooner, and does once the thread is unparked. */
    void sleep(long nanos);
}
