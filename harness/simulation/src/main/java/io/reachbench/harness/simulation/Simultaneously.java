package io.reachbench.harness.simulation;

import io.reachbench.process.DaemonThreads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs simulations at the same time. Their results do not depend on the real time that they take. */
public final class Simultaneously {
    /** A rack with the largest window takes about this much. */
    private static final long HEAP_EACH = 240 << 20;

    private Simultaneously() {}

    /** Returns the result for the index of each model, or throws the first one's failure once all have ended. */
    public static <T> List<T> map(List<RackModel> models, IntFunction<T> simulation) {
        Runtime jvm = Runtime.getRuntime();
        // Whole records may take all the memory that there is for one rack.
        int threads = models.stream().anyMatch(RackModel::needsValues)
                ? 1
                : (int) Math.max(1, Math.min(jvm.availableProcessors(), jvm.maxMemory() / HEAP_EACH));
        ExecutorService pool = Executors.newFixedThreadPool(threads, DaemonThreads.named("simulation"));
        try {
            List<CompletableFuture<T>> all = IntStream.range(0, models.size())
                    .mapToObj(number -> CompletableFuture.supplyAsync(() -> simulation.apply(number), pool))
                    .toList();
            CompletableFuture.allOf(all.toArray(CompletableFuture<?>[]::new))
                    .handle((none, failure) -> all)
                    .join();
            return all.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        } finally {
            pool.shutdown();
        }
    }
}
