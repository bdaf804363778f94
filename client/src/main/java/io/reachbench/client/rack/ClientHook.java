package io.reachbench.client.rack;

import io.reachbench.api.Design;
import io.reachbench.api.Settings;
import io.reachbench.client.request.Request;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.protocol.rack.LentHeader;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackDesign;

/** Calls a design's part of one client, if the design has a header. */
final class ClientHook {
    /** A reply that is turned down after this many is treated as lost. */
    static final int MAX_REJECTIONS = 16;

    private final RackDesign design;
    private final Design.Client hook;
    private final LentHeader header;
    private final Counter rejected;

    ClientHook(Settings settings, RackDesign design, Counters counters) {
        this.design = design;
        hook = design.calls().get(() -> design.plugin().client(settings));
        header = new LentHeader(design);
        rejected = counters.declare(Metrics.REJECTED_REPLIES);
    }

    void sending(Request request, Packet packet) {
        if (design.headerBytes() == 0) {
            return;
        }
        try {
            hook.sending(header.key(request.key()), request.sends - 1 + request.rejections, header.of(packet));
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            throw design.calls().failure(e);
        }
        header.returnTo(packet);
    }

    boolean accepts(Packet reply) {
        try {
            if (design.headerBytes() == 0 || hook.accepts(header.of(reply))) {
                return true;
            }
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            throw design.calls().failure(e);
        }
        rejected.increment();
        return false;
    }
}
