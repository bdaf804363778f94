package io.reachbench.net.udp;

import io.reachbench.net.meter.Cpus;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;

/** A daemon thread that does nothing but poll one {@link Loop}. Any thread may call it. */
public final class LoopThread implements AutoCloseable {
    private final Thread thread;
    private final CompletableFuture<Loop> opened = new CompletableFuture<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile boolean closing;

    private LoopThread(String name, UdpOptions options, int cpu, Consumer<Throwable> onFailure) {
        thread = new Thread(() -> run(options, cpu, onFailure), name);
        thread.setDaemon(true);
    }

    /**
     * Returns once the loop is open.
     *
     * @param cpu where to pin the thread if {@link UdpOptions#pin} holds, or -1 for anywhere
     * @param onFailure is given, on the loop's thread, whatever a node throws. The other nodes and {@link #call} go on
     *     working, so that the owner can shut down in order.
     */
    public static LoopThread start(String name, UdpOptions options, int cpu, Consumer<Throwable> onFailure) {
        LoopThread started = new LoopThread(name, options, cpu, onFailure);
        started.thread.start();
        await(started.opened);
        return started;
    }

    private void run(UdpOptions options, int cpu, Consumer<Throwable> onFailure) {
        try (Loop loop = pinAndOpen(options, cpu)) {
            loop.meterThread();
            opened.complete(loop);
            while (!closing) {
                Throwable failure = loop.pollForFailure(Long.MAX_VALUE);
                if (failure != null) {
                    onFailure.accept(failure);
                }
            }
        } catch (RuntimeException | Error e) {
            if (!opened.completeExceptionally(e)) {
                onFailure.accept(e);
            }
        } finally {
            ended.complete(true);
        }
    }

    private static Loop pinAndOpen(UdpOptions options, int cpu) {
        if (cpu >= 0 && options.pin()) {
            Cpus.pinThisThread(List.of(cpu));
        } else {
            Cpus.dropInheritedPin();
        }
        return Loop.open(options);
    }

    /**
     * Runs {@code task} on the loop's thread, between two bursts, and returns its result or throws what it threw.
     *
     * @throws IllegalStateException if the thread has ended
     */
    public <T> T call(Function<Loop, T> task) {
        Loop loop = opened.join();
        if (loop.isOwnThread()) {
            return task.apply(loop);
        }
        CompletableFuture<T> result;
        try {
            result = CompletableFuture.supplyAsync(() -> task.apply(loop), loop::execute);
        } catch (RejectedExecutionException e) {
            throw new IllegalStateException(thread.getName() + " has ended", e);
        }
        await(CompletableFuture.anyOf(result, ended));
        if (!result.isDone()) {
            throw new IllegalStateException(thread.getName() + " has ended");
        }
        return await(result);
    }

    /** As {@link #call}, for a task with no result. */
    public void run(Runnable task) {
        call(loop -> {
            task.run();
            return loop;
        });
    }

    private static <T> T await(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            Throwable cause = e.getCause();
            throw Loop.unchecked(cause == null ? e : cause);
        }
    }

    /** Closes the loop and its endpoints. Unless called on the loop's thread, it waits until that is done. */
    @Override
    public void close() {
        closing = true;
        Loop loop = opened.join();
        if (!loop.isOwnThread()) {
            loop.executeIfOpen(() -> {});
            ended.join();
        }
    }
}
