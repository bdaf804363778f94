package io.reachbench.net;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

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
    private final List<Supplier<Map<String, Long>>> sampled = new CopyOnWriteArrayList<>();

    /** Declares a total. Its name is its key in {@code results.json}, and ends in its unit unless it counts events. */
    public Counter declare(String name) {
        Counter counter = new Counter(name);
        all.add(counter);
        return counter;
    }

    /** Adds totals that are kept elsewhere, such as in the kernel. Whoever reads these counters calls {@code source}. */
    public void include(Supplier<Map<String, Long>> source) {
        sampled.add(source);
    }

    /** The totals in the order they were declared. Those that share a name are added up. */
    public Map<String, Long> read() {
        Map<String, Long> totals = new LinkedHashMap<>();
        all.forEach(counter -> totals.merge(counter.name, counter.get(), Long::sum));
        sampled.forEach(source -> source.get().forEach((name, value) -> totals.merge(name, value, Long::sum)));
        return totals;
    }
}
