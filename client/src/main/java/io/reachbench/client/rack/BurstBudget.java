package io.reachbench.client.rack;

import io.reachbench.client.request.Request;
import io.reachbench.protocol.rack.Fragments;
import io.reachbench.protocol.rack.Op;

/**
 * Keeps large values and scans from overflowing socket buffers. The window bounds the requests in flight, and this
 * bounds the further datagrams that they and their replies are expected to take. One request may always go.
 */
final class BurstBudget {
    private final int maxExtraDatagrams;
    private int extraDatagrams;
    private int recordBytes;

    /** {@code recordBytes} is the first guess at a reply's size. It grows to the largest record seen. */
    BurstBudget(int maxExtraDatagrams, int recordBytes) {
        this.maxExtraDatagrams = maxExtraDatagrams;
        this.recordBytes = recordBytes;
    }

    /** Returns false if the request must wait for others to end. */
    boolean reserve(Request request) {
        int needed = Fragments.extraDatagrams(Math.max(
                request.expectedReplyBytes(recordBytes), request.content().length()));
        if (needed > 0 && extraDatagrams > 0 && extraDatagrams + needed > maxExtraDatagrams) {
            return false;
        }
        request.extraDatagrams = needed;
        extraDatagrams += needed;
        return true;
    }

    void observe(Request request, int replyBytes) {
        int largest = request.op() == Op.SCAN ? replyBytes / Math.max(1, request.expectedRecords()) : replyBytes;
        recordBytes = Math.max(recordBytes, largest);
    }

    void release(Request request) {
        extraDatagrams -= request.extraDatagrams;
    }
}
