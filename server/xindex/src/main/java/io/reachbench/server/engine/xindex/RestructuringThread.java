package io.reachbench.server.engine.xindex;

import io.reachbench.api.RunFailedException;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A thread that restructures several indexes: crowded groups at once, and the rest in regular sweeps. */
final class RestructuringThread implements Executor, AutoCloseable {
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int MAX_TASKS = 1024;

    private final List<XIndex> indexes = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Runnable> tasks = new ArrayBlockingQueue<>(MAX_TASKS);
    private final Thread thread;
    private volatile @Nullable Throwable failure;

    RestructuringThread(String name) {
        thread = new Thread(this::work, name);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((failed, cause) -> failure = cause);
        thread.start();
    }

    void add(XIndex index) {
        indexes.add(index);
    }

    void remove(XIndex index) {
        indexes.remove(index);
    }

    /** Drops the task if the queue is full. A sweep or a writer will then do its work. */
    @Override
    public void execute(Runnable task) {
        boolean unused = tasks.offer(task);
    }

    /** Throws if the thread has died. */
    void check() {
        Throwable cause = failure;
        if (cause != null) {
            throw new RunFailedException("the thread " + thread.getName() + " failed: " + cause, cause);
        }
    }

    private void work() {
        try {
            while (true) {
                long nextSweep = System.nanoTime() + PAUSE_NANOS;
                for (long left = PAUSE_NANOS; left > 0; left = nextSweep - System.nanoTime()) {
                    Runnable task = tasks.poll(left, TimeUnit.NANOSECONDS);
                    if (task != null) {
                        task.run();
                    }
                }
                indexes.forEach(XIndex::sweep);
            }
        } catch (InterruptedException closing) {
            tasks.clear();
        }
    }

    @Override
    public void close() {
        thread.interrupt();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
