package io.reachbench.process;

/** Threads that wait on a pipe, a socket or a queue, and must not keep this one alive. */
public final class DaemonThreads {
    private DaemonThreads() {}

    public static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
