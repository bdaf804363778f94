package io.reachbench.server.engine.xindex;

import io.reachbench.api.BadInputException;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.server.engine.base.EngineFactory;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** {@code engine=xindex}. Its factory may open engines from several threads at once. */
public final class XIndexProvider implements EngineProvider {
    /** The serial collector keeps long-lived objects in two thirds of the heap, and the harness needs some of that. */
    private static final int MAX_PERCENT_OF_HEAP = 60;

    static final Setting<Optional<Long>> LIMIT = Setting.size(
                    "xindex.limit",
                    "",
                    "1MB",
                    "16TB",
                    "Memory of all servers together, at which they refuse writes. At most " + MAX_PERCENT_OF_HEAP
                            + "% of the heap, and half of it unless set.")
            .optional();
    static final Setting<Boolean> SNAPSHOTS = Setting.flag(
            "xindex.snapshots",
            "on",
            "Whether a scan reads a snapshot. If not, it may see writes that are made while it runs.");
    static final Setting<Boolean> FILTER = Setting.flag(
            "xindex.filter",
            "off",
            "Whether each group has a Bloom filter, which spares new keys a search of its array.");
    static final Setting<Integer> HASHES =
            Setting.integer("xindex.hashes", 3, 1, 16, "Bits that a key sets in the Bloom filter.");
    static final Setting<Integer> THREADS = Setting.integer(
            "xindex.threads", 1, 1, 64, "Background threads that the servers share. Each server uses one of them.");

    @Override
    public String name() {
        return "xindex";
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(LIMIT, SNAPSHOTS, FILTER, HASHES, THREADS);
    }

    @Override
    public boolean keepsData() {
        return false;
    }

    @Override
    public Factory configure(Settings settings, int instances) {
        MemoryLimit memory = new MemoryLimit(limit(settings));
        int hashes = settings.get(HASHES);
        int filterHashes = settings.get(FILTER) ? hashes : 0;
        boolean snapshots = settings.get(SNAPSHOTS);
        List<RestructuringThread> threads = IntStream.range(0, Math.max(1, Math.min(instances, settings.get(THREADS))))
                .mapToObj(i -> new RestructuringThread(name() + ":" + i))
                .toList();
        AtomicInteger opened = new AtomicInteger();
        return new EngineFactory(
                directory -> XIndexEngine.open(
                        memory.open(), filterHashes, snapshots, threads.get(opened.getAndIncrement() % threads.size())),
                () -> threads.forEach(RestructuringThread::close));
    }

    private static long limit(Settings settings) {
        long heap = Runtime.getRuntime().maxMemory();
        long limit = settings.get(LIMIT).orElse(heap / 2);
        if (limit > heap / 100 * MAX_PERCENT_OF_HEAP) {
            throw new BadInputException(settings.describe(LIMIT) + ": that is over " + MAX_PERCENT_OF_HEAP
                    + "% of the heap of " + (heap >> 20) + " MB. Lower it, or pass -jvm-args=-Xmx" + (limit >> 19)
                    + "m");
        }
        return limit;
    }
}
