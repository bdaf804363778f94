package io.reachbench.controller;

import io.reachbench.api.RunFailedException;
import io.reachbench.net.Clock;
import io.reachbench.net.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Tasks that recur during one epoch. */
final class Periodic {
    private static final Duration MIN_PERIOD = Duration.ofMillis(1);
    private static final int MAX_TASKS = 64;

    private static final class Task {
        final long periodNanos;
        final Runnable action;
        long due;

        Task(long periodNanos, Runnable action, long now) {
            this.periodNanos = periodNanos;
            this.action = action;
            due = now + periodNanos;
        }
    }

    private final Clock clock;
    private final List<Task> tasks = new ArrayList<>();

    Periodic(Clock clock) {
        this.clock = clock;
    }

    void every(Duration period, Runnable action) {
        if (period.compareTo(MIN_PERIOD) < 0 || tasks.size() == MAX_TASKS) {
            throw new RunFailedException(
                    "a controller has up to " + MAX_TASKS + " periodic tasks, each with a period of 1 ms or more");
        }
        tasks.add(new Task(period.toNanos(), action, clock.nanos()));
    }

    /** Runs those that are due, and returns when the next is. */
    long tick(long now) {
        long next = Node.NEVER;
        // A task may add another.
        for (int i = 0; i < tasks.size(); i++) {
            Task task = tasks.get(i);
            if (now >= task.due) {
                task.due = now + task.periodNanos;
                task.action.run();
            }
            next = Math.min(next, task.due);
        }
        return next;
    }
}
