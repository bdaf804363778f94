package io.reachbench.controller;

/** Runs an action once some asynchronous steps have all ended. It holds one count of its own until {@link #seal}. */
final class Countdown {
    private final Runnable then;
    private int left = 1;

    Countdown(Runnable then) {
        this.then = then;
    }

    /** Adds a step, and returns what ends it. */
    Runnable add() {
        left++;
        return this::seal;
    }

    /** Says that no step is added from now on, except by a step that has not ended. */
    void seal() {
        if (--left == 0) {
            then.run();
        }
    }
}
