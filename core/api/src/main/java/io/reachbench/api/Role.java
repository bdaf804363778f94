package io.reachbench.api;

import java.util.Map;

/** A running part of a system under test, as the harness sees it: a thread in a local run, a process in a cluster. */
public interface Role {
    /** The {@link #kind} of a role that serves one partition of the data. */
    String SERVER = "server";

    /** The counter in which a server totals the client requests it has served. */
    String REQUESTS = "requests";

    /** What it is, such as {@link #SERVER} or {@code switch}. */
    String kind();

    /** Its number among the roles of its kind, from 0. */
    int index();

    /** Totals since it started. The harness reports their growth over a run. May be called from any thread. */
    Map<String, Long> counters();
}
