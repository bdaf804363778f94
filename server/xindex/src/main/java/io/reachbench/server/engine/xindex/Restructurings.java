package io.reachbench.server.engine.xindex;

import io.reachbench.metrics.Metric;
import io.reachbench.metrics.Metrics;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** How often an index has changed shape. Any thread may count and read. */
final class Restructurings {
    private final Map<String, LongAdder> byName = new LinkedHashMap<>();

    final LongAdder compactions = declare(Metrics.ENGINE_GROUP_COMPACTIONS);
    final LongAdder byWriters = declare(Metrics.ENGINE_WRITER_COMPACTIONS);
    final LongAdder modelSplits = declare(Metrics.ENGINE_MODEL_SPLITS);
    final LongAdder modelMerges = declare(Metrics.ENGINE_MODEL_MERGES);
    final LongAdder groupSplits = declare(Metrics.ENGINE_GROUP_SPLITS);
    final LongAdder groupMerges = declare(Metrics.ENGINE_GROUP_MERGES);
    final LongAdder rootRetrainings = declare(Metrics.ENGINE_ROOT_RETRAININGS);
    final LongAdder droppedTombstones = declare(Metrics.ENGINE_DROPPED_TOMBSTONES);

    private LongAdder declare(Metric metric) {
        LongAdder count = new LongAdder();
        byName.put(metric.name(), count);
        return count;
    }

    Map<String, Long> read() {
        Map<String, Long> totals = new LinkedHashMap<>();
        byName.forEach((name, count) -> totals.put(name, count.sum()));
        return totals;
    }
}
