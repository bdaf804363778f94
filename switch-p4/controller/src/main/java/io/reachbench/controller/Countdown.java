package io.reachbench.controller;

import java.util.function.BiConsumer;

/** Runs an action once some asynchronous steps have all ended. It holds one count of its own until {@link #seal}. */
final class Countdown {
    private final Runnable then;
    private int left = 1;

    Countdown(Runnable then) {
        this.then = then;
    }

    /** Starts a step for each item, passing it what ends it, and runs {@code then} once all have ended. */
    static <T> void forEach(Iterable<T> items, BiConsumer<T, Runnable> step, Runnable then) {
        Countdown all = new Countdown(then);
        items.forEach(item -> step.accept(item, all.add()));
        all.seal();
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
