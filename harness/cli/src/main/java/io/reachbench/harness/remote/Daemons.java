package io.reachbench.harness.remote;

/** Threads that serve a pipe to another process, and must not keep this one alive. */
public final class Daemons {
    private Daemons() {}

    public static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
