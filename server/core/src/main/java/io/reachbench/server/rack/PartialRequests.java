package io.reachbench.server.rack;

import io.reachbench.api.Bytes;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.Reassembly;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The requests of which only some fragments have come. The least recently added to is dropped when room runs out. */
final class PartialRequests {
    static final int MAX_BYTES = 16 << 20;

    /** Longer than a client's timeout, so that a retry adds to what came before. */
    static final long MAX_IDLE_NANOS = TimeUnit.SECONDS.toNanos(30);

    private record RequestId(int epoch, int lane, long id, int totalBytes) {}

    private static final class Partial {
        final Reassembly reassembly = new Reassembly();
        long expiry;
    }

    private final Map<RequestId, Partial> partials = new LinkedHashMap<>(16, 0.75f, true);
    private final Clock clock;
    private final Counter abandoned;
    private int bytes;

    PartialRequests(Environment environment) {
        clock = environment.clock();
        abandoned = environment.counters().declare(Metrics.ABANDONED_REASSEMBLIES);
    }

    /** Takes a well-formed fragment of a body of {@code totalBytes}, and returns that body once it is whole. */
    @Nullable
    Bytes add(Packet fragment, int totalBytes) {
        RequestId id = new RequestId(fragment.epoch(), fragment.lane(), fragment.id(), totalBytes);
        Partial partial = partials.get(id);
        if (partial == null) {
            bytes += cost(id);
            partial = new Partial();
            partials.put(id, partial);
        }
        partial.expiry = clock.nanos() + MAX_IDLE_NANOS;
        if (partial.reassembly.add(fragment)) {
            partials.remove(id);
            bytes -= cost(id);
            return partial.reassembly.body();
        }
        trim();
        return null;
    }

    /** Drops what is too old or too much, and returns when the next expires. */
    long trim() {
        if (partials.isEmpty()) {
            return Node.NEVER;
        }
        long now = clock.nanos();
        for (Iterator<Map.Entry<RequestId, Partial>> oldest =
                        partials.entrySet().iterator();
                oldest.hasNext(); ) {
            Map.Entry<RequestId, Partial> entry = oldest.next();
            if (bytes <= MAX_BYTES && entry.getValue().expiry > now) {
                return entry.getValue().expiry;
            }
            bytes -= cost(entry.getKey());
            oldest.remove();
            abandoned.increment();
        }
        return Node.NEVER;
    }

    private static int cost(RequestId id) {
        return id.totalBytes() + 512;
    }
}
