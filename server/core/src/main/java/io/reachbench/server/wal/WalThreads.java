package io.reachbench.server.wal;

import io.reachbench.process.DaemonThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** The threads of one log. Whatever ends one of them early is reported, so that nobody waits for it for ever. */
final class WalThreads {
    private final List<Semaphore> exits = new ArrayList<>();
    private final Consumer<Throwable> onFailure;

    WalThreads(Consumer<Throwable> onFailure) {
        this.onFailure = onFailure;
    }

    void start(String name, Runnable work) {
        Semaphore exit = new Semaphore(0);
        DaemonThreads.start(name, () -> {
            try {
                work.run();
            } catch (RuntimeException | Error e) {
                onFailure.accept(e);
            } finally {
                exit.release();
            }
        });
        exits.add(exit);
    }

    /** Waits until all have ended. */
    void join() {
        exits.forEach(Semaphore::acquireUninterruptibly);
        exits.clear();
    }
}
