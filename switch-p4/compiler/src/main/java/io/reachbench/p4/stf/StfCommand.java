package io.reachbench.p4.stf;

import java.util.List;
import java.util.Map;

/** One line of a test. */
sealed interface StfCommand {
    /** Bytes are kept as lower-case hex digits. */
    record Packet(int port, String hex) implements StfCommand {}

    /** {@code *} stands for any digit. Unless {@code exactLength}, the packet may go on after the pattern. */
    record Expect(int port, String pattern, boolean exactLength) implements StfCommand {}

    /** Any packets, or none, may come out of the port. */
    record ExpectAnything(int port) implements StfCommand {}

    record Add(String table, int priority, Map<String, String> key, Invocation action) implements StfCommand {}

    record SetDefault(String table, Invocation action) implements StfCommand {}

    record Mirror(int session, int port) implements StfCommand {}

    record CreateGroup(int group) implements StfCommand {}

    record CreateNode(int replicaId, List<Integer> ports) implements StfCommand {}

    /** Nodes are numbered from zero in the order of their creation. */
    record Associate(int group, int node) implements StfCommand {}

    record Invocation(String name, Map<String, String> arguments) {}
}
