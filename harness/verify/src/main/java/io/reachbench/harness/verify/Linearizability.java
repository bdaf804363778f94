package io.reachbench.harness.verify;

import io.reachbench.api.RunFailedException;
import io.reachbench.harness.verify.Access.Effect;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;

/**
 * Decides whether one key's accesses have an order that respects real time and explains every read.
 *
 * <p>It is just-in-time linearization (Lowe, "Testing for linearizability", 2017). It walks the history once, keeping
 * every configuration that is still possible, and orders pending writes only when an access ends and forces it to. So its cost
 * grows with the concurrency on a key, and only linearly with the length of the history.
 */
final class Linearizability {
    /** The key's state, and which of the pending accesses, one bit each, have taken effect. */
    private record Configuration(long state, long done) {
        /** The default would give 0 for every state whose two fields come from one write. */
        @Override
        public int hashCode() {
            return Long.hashCode((state * 31 + done) * 0x9E3779B97F4A7C15L);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Configuration configuration
                    && state == configuration.state
                    && done == configuration.done;
        }
    }

    /** At one position, accesses begin before any ends, and reads end before the unknown writes that they saw. */
    private record Event(long position, boolean ends, Effect effect, int index) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            if (position != other.position) {
                return Long.compare(position, other.position);
            }
            return ends != other.ends ? Boolean.compare(ends, other.ends) : effect.compareTo(other.effect);
        }
    }

    private final Access[] pending = new Access[Long.SIZE];
    private final int[] indexes = new int[Long.SIZE];
    private long reads;
    private long writes;
    private long unknownWrites;
    private List<Configuration> configurations = List.of(new Configuration(Values.ABSENT, 0));

    private Linearizability() {}

    /** The first access to end that no order can explain, if there is one. */
    static Optional<Access> firstImpossible(List<Access> accesses) {
        Linearizability search = new Linearizability();
        int[] slots = new int[accesses.size()];
        for (Event event : events(accesses)) {
            Access access = accesses.get(event.index());
            if (!event.ends()) {
                slots[event.index()] = search.begin(access, event.index());
            } else if (search.isPending(slots[event.index()], event.index())
                    && !search.end(1L << slots[event.index()])) {
                return Optional.of(access);
            }
        }
        return Optional.empty();
    }

    /**
     * An unknown write matters only until the last read that saw its value, and not at all if none did: no later write
     * can hide its value without hiding all that it did. Only unknown deletes stay pending for good.
     */
    private static List<Event> events(List<Access> accesses) {
        Map<Integer, Long> lastSeen = new HashMap<>();
        for (Access access : accesses) {
            if (access.effect() == Effect.READ) {
                lastSeen.merge((int) (access.state() >>> 32), access.end(), Math::max);
                lastSeen.merge((int) access.state(), access.end(), Math::max);
            }
        }
        List<Event> events = new ArrayList<>();
        for (int i = 0; i < accesses.size(); i++) {
            Access access = accesses.get(i);
            long end = access.end();
            if (access.effect() == Effect.UNKNOWN_WRITE && access.state() != Values.ABSENT) {
                end = lastSeen.getOrDefault((int) (access.state() >>> 32) | (int) access.state(), -1L);
            }
            if (end >= access.begin()) {
                events.add(new Event(access.begin(), false, access.effect(), i));
                events.add(new Event(end, true, access.effect(), i));
            }
        }
        events.sort(null);
        return events;
    }

    private boolean isPending(int slot, int index) {
        return indexes[slot] == index && ((reads | writes | unknownWrites) >>> slot & 1) != 0;
    }

    /** A scan's reads never end. One that has taken effect in every configuration can rule none out, and needs no slot. */
    private void dropExplainedReads() {
        long explained = configurations.stream().mapToLong(Configuration::done).reduce(reads, (a, b) -> a & b);
        reads &= ~explained;
        configurations = configurations.stream()
                .map(configuration -> new Configuration(configuration.state(), configuration.done() & ~explained))
                .toList();
    }

    private int begin(Access access, int index) {
        if ((reads | writes | unknownWrites) == -1L) {
            dropExplainedReads();
        }
        int slot = Long.numberOfTrailingZeros(~(reads | writes | unknownWrites));
        if (slot == Long.SIZE) {
            throw new RunFailedException("cannot check a key with more than 64 operations pending at once");
        }
        pending[slot] = access;
        indexes[slot] = index;
        switch (access.effect()) {
            case READ -> {
                reads |= 1L << slot;
                configurations = configurations.stream()
                        .map(configuration -> withReads(configuration.state(), configuration.done()))
                        .toList();
            }
            case WRITE -> writes |= 1L << slot;
            case UNKNOWN_WRITE -> unknownWrites |= 1L << slot;
        }
        return slot;
    }

    /** Keeps the configurations in which this access can have taken effect by now, and returns whether any is left. */
    private boolean end(long bit) {
        configurations = configurations.size() == 1 && (configurations.get(0).done() & bit) != 0
                ? List.of(new Configuration(
                        configurations.get(0).state(), configurations.get(0).done() & ~bit))
                : configurationsAfter(bit);
        reads &= ~bit;
        writes &= ~bit;
        unknownWrites &= ~bit;
        return !configurations.isEmpty();
    }

    private List<Configuration> configurationsAfter(long bit) {
        Frontier survivors = new Frontier();
        Frontier visited = new Frontier();
        Queue<Configuration> queue = new ArrayDeque<>(configurations);
        while (!queue.isEmpty()) {
            Configuration configuration = queue.remove();
            if (((configuration.done() | unknownWrites) & bit) != 0) {
                survivors.add(new Configuration(configuration.state(), configuration.done() & ~bit));
                continue;
            }
            for (long left = (writes | unknownWrites) & ~configuration.done(); left != 0; left &= left - 1) {
                Access write = pending[Long.numberOfTrailingZeros(left)];
                Configuration next =
                        withReads(write.applyTo(configuration.state()), configuration.done() | Long.lowestOneBit(left));
                if (visited.add(next)) {
                    queue.add(next);
                }
            }
        }
        return survivors.all();
    }

    /** A read changes nothing, so it never hurts to let it take effect as soon as it can. */
    private Configuration withReads(long state, long done) {
        long withMatching = done;
        for (long left = reads & ~done; left != 0; left &= left - 1) {
            if (pending[Long.numberOfTrailingZeros(left)].state() == state) {
                withMatching |= Long.lowestOneBit(left);
            }
        }
        return new Configuration(state, withMatching);
    }

    /** A set of configurations that leaves out any for which a like one has explained more reads with fewer unknown writes. */
    private final class Frontier {
        private final Map<Configuration, List<Configuration>> byStateAndWrites = new HashMap<>();

        boolean add(Configuration configuration) {
            List<Configuration> alike = byStateAndWrites.computeIfAbsent(
                    new Configuration(configuration.state(), configuration.done() & writes),
                    unused -> new ArrayList<>(2));
            for (Configuration other : alike) {
                if (isAsGood(other, configuration)) {
                    return false;
                }
            }
            alike.removeIf(other -> isAsGood(configuration, other));
            return alike.add(configuration);
        }

        List<Configuration> all() {
            List<Configuration> all = new ArrayList<>();
            byStateAndWrites.values().forEach(all::addAll);
            return all;
        }

        private boolean isAsGood(Configuration a, Configuration b) {
            return (a.done() & ~b.done() & unknownWrites) == 0 && (b.done() & ~a.done() & reads) == 0;
        }
    }
}
