package io.reachbench.bindings.replicated;

import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.process.DaemonThreads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOConsumer;

/** Writes one replica's snapshots, one at a time, while its groups go on applying entries. */
final class SnapshotScheduler implements AutoCloseable {
    private static final long STOP_SECONDS = 60;

    private final Path temporary;
    private final ExecutorService thread;
    private volatile boolean closing;

    SnapshotScheduler(Path directory, String threadName) {
        temporary = directory.resolve("snapshot.tmp");
        thread = Executors.newSingleThreadExecutor(DaemonThreads.named(threadName));
    }

    /**
     * Freezes the state as it is now. A group has at most one snapshot under way, which bounds the queue.
     *
     * @param publisher gets the file once it is complete and on the disk
     */
    void take(GroupState state, IOConsumer<Path> publisher, Consumer<Throwable> onFailure) {
        Engine.Snapshot frozen = state.freeze();
        thread.execute(() -> {
            try (SnapshotFile.Writer out = new SnapshotFile.Writer(temporary)) {
                state.copy(frozen, out, () -> closing);
                if (!closing) {
                    out.finish();
                    publisher.accept(temporary);
                }
                Files.deleteIfExists(temporary);
            } catch (IOException | RuntimeException e) {
                onFailure.accept(e);
            } finally {
                state.release(frozen);
            }
        });
    }

    /** Abandons the snapshots that are under way. */
    @Override
    public void close() {
        closing = true;
        thread.shutdown();
        try {
            if (!thread.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
                throw new RunFailedException("writing " + temporary + " has not stopped after " + STOP_SECONDS + " s");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
