package io.reachbench.runtime.threads;

import io.reachbench.runtime.topology.DeclaredRole;
import java.util.function.Consumer;

/** Roles that own threads or a process, and so cannot run in virtual time. */
public interface ThreadedRole extends DeclaredRole {
    /** Does what may fail before any data is opened. {@code log} takes events, and {@code warnings} what a user must know. */
    RoleThreads prepare(Host host, Consumer<String> log, Consumer<String> warnings);
}
