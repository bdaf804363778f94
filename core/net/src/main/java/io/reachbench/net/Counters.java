package io.reachbench.net;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Named totals that one thread writes, without locks or fences, and any thread reads. */
public final class Counters {
    /** One total. */
    public static final class Counter {
        private final String name;
        private final AtomicLong value = new AtomicLong();

        private Counter(String name) {
            this.name = name;
        }

        public void increment() {
            add(1);
        }

        public void add(long amount) {
            value.setOpaque(value.getPlain() + amount);
        }

        public long get() {
            return value.getOpaque();
        }
    }

    private final List<Counter> all = new CopyOnWriteArrayList<>();

    /** Declares a total. Its name is its key in {@code results.json}, and ends in its unit unless it counts events. */
    public Counter declare(String name) {
        Counter counter = new Counter(name);
        all.add(counter);
        return counter;
    }

    /** The totals in the order they were declared. Those that share a name are added up. */
    public Map<String, Long> read() {
        Map<String, Long> totals = new LinkedHashMap<>();
        all.forEach(counter -> totals.merge(counter.name, counter.get(), Long::sum));
        return totals;
    }
}
