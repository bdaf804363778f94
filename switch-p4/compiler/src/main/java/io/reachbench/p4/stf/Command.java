package io.reachbench.p4.stf;

import java.util.List;
import java.util.Map;

/** One line of a test. */
sealed interface Command {
    /** Bytes are kept as lower-case hex digits. */
    record Packet(int port, String hex) implements Command {}

    /** {@code *} stands for any digit. Unless {@code exactLength}, the packet may go on after the pattern. */
    record Expect(int port, String pattern, boolean exactLength) implements Command {}

    /** Any packets, or none, may come out of the port. */
    record ExpectAnything(int port) implements Command {}

    record Add(String table, int priority, Map<String, String> key, Invocation action) implements Command {}

    record SetDefault(String table, Invocation action) implements Command {}

    record Mirror(int session, int port) implements Command {}

    record CreateGroup(int group) implements Command {}

    record CreateNode(int replicaId, List<Integer> ports) implements Command {}

    /** Nodes are numbered from zero in the order of their creation. */
    record Associate(int group, int node) implements Command {}

    record Invocation(String name, Map<String, String> arguments) {}
}
