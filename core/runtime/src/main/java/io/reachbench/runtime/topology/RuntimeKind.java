package io.reachbench.runtime.topology;

/** What is to run a role. */
public enum RuntimeKind {
    /** Threads of the clients' own process. */
    THREADS,
    /** Processes that start and stop apart from the clients and from each other. */
    PROCESSES,
    VIRTUAL_TIME
}
