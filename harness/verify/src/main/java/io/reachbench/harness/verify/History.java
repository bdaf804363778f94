package io.reachbench.harness.verify;

import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.Status;
import io.reachbench.harness.verify.Access.Effect;
import io.reachbench.net.Clock;
import io.reachbench.protocol.SnapshotSink;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * What clients asked and saw, on keys that began absent and hold {@link Values}. Any thread may record. Events are
 * numbered as they are recorded, so their order needs no clock: the times are only for the report.
 */
public final class History {
    /** An operation that has begun. If it never ends, because its client died, a write counts as unknown. */
    public final class Call {
        private final String key;
        private final long state;
        private final long kept;
        private final long begin;

        private final String label;
        private final boolean writes;

        private Call(String client, Operation operation) {
            key = operation.key().toString();
            state = Values.stateOf(operation.row());
            kept = operation.kind() == Operation.Kind.UPDATE ? Values.FIRST_BITS : 0;
            begin = events.next();

            writes = operation.kind() != Operation.Kind.READ && operation.kind() != Operation.Kind.SCAN;
            label = labels.computeIfAbsent(client + " " + verb(operation), text -> text);
        }

        /** Records the outcome. Call it from the operation's listener. */
        public void end(Operation operation) {
            synchronized (History.this) {
                unended.remove(this);
                long end = events.next();
                if (!operation.status().answered()) {
                    // TIMEOUT promises that nothing changed.
                    if (writes && operation.status() != Status.TIMEOUT) {
                        add(key, asUnknownWrite());
                    }
                } else if (writes) {
                    add(key, new Access(Effect.WRITE, state, kept, begin, end, label));
                } else if (operation.kind() == Operation.Kind.READ) {
                    long seen = operation.status() == Status.NOT_FOUND ? Values.ABSENT : stateOf(operation, 0);
                    add(key, Access.read(seen, begin, end, label));
                } else {
                    endScan(operation);
                }
            }
        }

        /** A scan must show each key as it was at some time since the scan began. */
        private void endScan(Operation scan) {
            Map<String, Long> seen = new HashMap<>();
            String last = "";
            for (int i = 0; i < scan.resultCount(); i++) {
                String found = scan.result(i).key().toString();
                boolean inOrder = found.compareTo(last) > 0 && found.compareTo(key) >= 0;
                seen.put(found, inOrder ? stateOf(scan, i) : Values.GARBLED);
                last = found;
            }
            boolean full = scan.resultCount() == scan.scanLength() && last.compareTo(key) >= 0;
            Set<String> keys = new TreeSet<>((full ? byKey.subMap(key, last) : byKey.tailMap(key)).keySet());
            keys.addAll(seen.keySet());
            for (String each : keys) {
                add(each, Access.read(seen.getOrDefault(each, Values.ABSENT), begin, Access.OPEN, label));
            }
        }

        private Access asUnknownWrite() {
            return new Access(Effect.UNKNOWN_WRITE, state, kept, begin, Access.OPEN, label);
        }
    }

    private record Snapshot(long begin, long end, Map<String, Long> states) {}

    private static final int KEY_END_SHOWN = 8;

    private final EventLog events;
    private final NavigableMap<String, List<Access>> byKey = new TreeMap<>();
    private final Map<String, String> labels = new HashMap<>();
    private final Set<Call> unended = new LinkedHashSet<>();
    private final List<Snapshot> snapshots = new ArrayList<>();

    public History(Clock clock) {
        events = new EventLog(clock);
    }

    /** Records that {@code client} is about to submit a filled operation. */
    public synchronized Call begin(String client, Operation operation) {
        Call call = new Call(client, operation);
        unended.add(call);
        return call;
    }

    /** Records a fault or another event, to be shown beside the operations if the check fails. */
    public synchronized void note(String event) {
        events.note(event);
    }

    /** Records that a snapshot is being asked for, and returns its sink. {@code then} learns whether it was read whole. */
    public synchronized SnapshotSink beginSnapshot(Consumer<Boolean> then) {
        long begin = events.next();
        Map<String, Long> states = new HashMap<>();
        return new SnapshotSink() {
            private long end;

            @Override
            public void taken() {
                synchronized (History.this) {
                    end = events.next();
                }
            }

            @Override
            public void record(String table, Row row) {
                states.merge(row.key().toString(), Values.stateOf(row), (first, repeated) -> Values.GARBLED);
            }

            @Override
            public void ended() {
                synchronized (History.this) {
                    snapshots.add(new Snapshot(begin, end, states));
                    states.keySet().forEach(key -> byKey.computeIfAbsent(key, unused -> new ArrayList<>()));
                }
                then.accept(true);
            }

            @Override
            public void failed(String cause) {
                then.accept(false);
            }
        };
    }

    /** Ends the history, and reports the first thing in it that is not linearizable. A lost write is one such. */
    public synchronized Optional<String> check() {
        unended.stream().filter(call -> call.writes).forEach(call -> add(call.key, call.asUnknownWrite()));
        unended.clear();
        for (Map.Entry<String, List<Access>> key : byKey.entrySet()) {
            Optional<Access> impossible = Linearizability.firstImpossible(key.getValue());
            if (impossible.isPresent()) {
                return Optional.of(
                        "Key " + brief(key.getKey()) + " is not linearizable: no order of the operations explains the"
                                + " marked one.\n" + events.excerpt(key.getValue(), impossible.get()));
            }
        }
        return snapshots.stream()
                .flatMap(snapshot -> checkSnapshot(snapshot).stream())
                .findFirst();
    }

    /** The last events that were noted, for a failure that is not about one key. */
    public synchronized String recentNotes() {
        return events.recentNotes();
    }

    /** A key as a report shows it: a long one by its ends and its length. */
    static String brief(String key) {
        int length = key.length();
        return length <= 2 * KEY_END_SHOWN
                ? key
                : key.substring(0, KEY_END_SHOWN) + "..." + key.substring(length - KEY_END_SHOWN) + " (" + length
                        + " bytes)";
    }

    /** Looks for one instant at which every key can have held what the snapshot shows. */
    private Optional<String> checkSnapshot(Snapshot snapshot) {
        List<String> keys = new ArrayList<>(byKey.keySet());
        Map<String, Long> fitsUntil = new HashMap<>();
        long instant = snapshot.begin() + 1;
        for (int fitting = 0; fitting < keys.size(); ) {
            String key = keys.get(fitting);
            if (instant > snapshot.end()) {
                Access read = readOf(snapshot, key, snapshot.begin(), snapshot.end());
                return Optional.of(
                        "A snapshot shows the store as it was at no one moment. The last key to rule one out is "
                                + brief(key) + ".\n" + events.excerpt(with(key, read), read));
            }
            if (instant < fitsUntil.getOrDefault(key, 0L)) {
                fitting++;
            } else if (Linearizability.firstImpossible(with(key, readOf(snapshot, key, instant, instant)))
                    .isEmpty()) {
                fitsUntil.put(key, nextEvent(key, instant));
            } else {
                instant = Math.min(nextEvent(key, instant), snapshot.end()) + 1;
                Collections.swap(keys, 0, fitting);
                fitting = 0;
            }
        }
        return Optional.empty();
    }

    /** To one key, all the instants between two of its own events are alike. */
    private long nextEvent(String key, long instant) {
        long next = Access.OPEN;
        for (Access access : byKey.getOrDefault(key, List.of())) {
            long event = access.begin() > instant ? access.begin() : access.end();
            next = event > instant ? Math.min(next, event) : next;
        }
        return next;
    }

    private static Access readOf(Snapshot snapshot, String key, long begin, long end) {
        return Access.read(snapshot.states().getOrDefault(key, Values.ABSENT), begin, end, "a snapshot shows");
    }

    private List<Access> with(String key, Access extra) {
        List<Access> accesses = new ArrayList<>(byKey.getOrDefault(key, List.of()));
        accesses.add(extra);
        return accesses;
    }

    private void add(String key, Access access) {
        byKey.computeIfAbsent(key, unused -> new ArrayList<>()).add(access);
    }

    private static long stateOf(Operation operation, int result) {
        long state = result < operation.resultCount() ? Values.stateOf(operation.result(result)) : Values.ABSENT;
        return state == Values.ABSENT ? Values.GARBLED : state;
    }

    private static String verb(Operation operation) {
        return switch (operation.kind()) {
            case READ -> "reads";
            case INSERT -> "puts " + operation.row().value(0).length() + " bytes as";
            case UPDATE -> "updates " + operation.row().value(0).length() + " bytes as";
            case DELETE -> "deletes, leaving";
            case SCAN -> "scans";
        };
    }
}
