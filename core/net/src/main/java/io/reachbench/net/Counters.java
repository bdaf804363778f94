package io.reachbench.net;

import io.reachbench.metrics.Metric;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    /** Starts a total at 0. */
    public Counter declare(Metric metric) {
        Counter counter = new Counter(metric.name());
        all.add(counter);
        return counter;
    }

    /** The first total that was declared for this metric, if any was. */
    public Optional<Counter> find(Metric metric) {
        return all.stream()
                .filter(counter -> counter.name.equals(metric.name()))
                .findFirst();
    }

    /**
     * Adds totals that are kept elsewhere, such as in the kernel. Whoever reads these counters calls {@code source}.
     */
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
