package io.reachbench.harness.experiment;

import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.udp.UdpOptions;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A deployment names the transport that it chose at its start. Whether a route then refused GSO, as one with a small MTU does,
 * shows only in the counters of the roles and the clients, whichever process they are in.
 */
public final class TransportUsed {
    private TransportUsed() {}

    /** The facts, with {@code transport} corrected by what the counters show. */
    public static Map<String, String> in(Map<String, String> facts, CounterSample growth) {
        long without = Stream.concat(growth.roles().stream(), growth.sessions().stream())
                .filter(part -> Metrics.UNSEGMENTED_DATAGRAMS.in(part.counters()) > 0)
                .count();
        Map<String, String> used = new LinkedHashMap<>(facts);
        if (without > 0) {
            used.computeIfPresent(
                    "transport",
                    (name, intended) -> intended.replace(
                            UdpOptions.OFFLOADS,
                            "GRO; no GSO at " + without + " of the roles and client threads, whose route refused it"));
        }
        return used;
    }
}
