package io.reachbench.server.wal;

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
        Thread thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (RuntimeException | Error e) {
                        onFailure.accept(e);
                    } finally {
                        exit.release();
                    }
                },
                name);
        thread.setDaemon(true);
        thread.start();
        exits.add(exit);
    }

    /** Waits until all have ended. */
    void join() {
        exits.forEach(Semaphore::acquireUninterruptibly);
        exits.clear();
    }
}
