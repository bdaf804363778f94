package io.reachbench.server.engine.xindex;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** How often an index has changed shape. Any thread may count and read. */
final class Restructurings {
    private final Map<String, LongAdder> byName = new LinkedHashMap<>();

    final LongAdder compactions = declare("engineGroupCompactions");
    final LongAdder byWriters = declare("engineWriterCompactions");
    final LongAdder modelSplits = declare("engineModelSplits");
    final LongAdder modelMerges = declare("engineModelMerges");
    final LongAdder groupSplits = declare("engineGroupSplits");
    final LongAdder groupMerges = declare("engineGroupMerges");
    final LongAdder rootRetrainings = declare("engineRootRetrainings");
    final LongAdder droppedTombstones = declare("engineDroppedTombstones");

    private LongAdder declare(String name) {
        LongAdder count = new LongAdder();
        byName.put(name, count);
        return count;
    }

    Map<String, Long> read() {
        Map<String, Long> totals = new LinkedHashMap<>();
        byName.forEach((name, count) -> totals.put(name, count.sum()));
        return totals;
    }
}
