package io.reachbench.bindings.basic;

import io.reachbench.api.Operation;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/** Counts the distinct operations of each kind, by their 128-bit digests. */
final class DistinctOperations {
    private static final int MAX_REMEMBERED = 2_000_000;
    private static final List<Operation.Kind> PRINTED = List.of(
            Operation.Kind.READ,
            Operation.Kind.SCAN,
            Operation.Kind.UPDATE,
            Operation.Kind.INSERT,
            Operation.Kind.DELETE);

    private final Consumer<String> warnings;
    private final Set<UUID> seen = new HashSet<>();
    private final Map<Operation.Kind, Integer> counts = new EnumMap<>(Operation.Kind.class);

    DistinctOperations(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    synchronized void add(Operation operation) {
        if (seen.size() == MAX_REMEMBERED) {
            return;
        }
        String identity = operation.kind() + OperationText.identity(operation);
        if (seen.add(UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8)))) {
            counts.merge(operation.kind(), 1, Integer::sum);
        }
    }

    synchronized void print(PrintStream out) {
        PRINTED.forEach(kind -> out.println("[" + kind + "S], Uniques, " + counts.getOrDefault(kind, 0)));
        if (seen.size() == MAX_REMEMBERED) {
            warnings.accept("basicdb.count stopped counting at " + MAX_REMEMBERED + " distinct operations.");
        }
    }
}
