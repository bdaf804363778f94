package io.reachbench.bindings.replicated;

import io.reachbench.api.Bytes;
import io.reachbench.protocol.batch.Frame;

/** A client's request while it waits in a replica, and then its reply. */
final class ClientCall {
    /** The outcome of a call that has not been applied here. */
    static final int PENDING = -2;

    final long from;
    final int kind;
    final int lane;
    final long client;
    final long id;
    final byte[] message;

    /** The request's, or for an {@link Frame#OPEN} that has been applied, the new one. */
    long session;

    Bytes reply = new Bytes();
    /** Written last. A proposal can fail on one thread while its entry is applied on another. */
    volatile int outcome = PENDING;

    ClientCall(long from, int kind, int lane, long client, long id, long session, byte[] message) {
        this.from = from;
        this.kind = kind;
        this.lane = lane;
        this.client = client;
        this.id = id;
        this.session = session;
        this.message = message;
    }

    static ClientCall of(long from, Frame request, Bytes message) {
        return new ClientCall(
                from,
                request.kind(),
                request.lane(),
                request.client(),
                request.id(),
                request.session(),
                message.toArray());
    }

    /** Fills in the request's header. */
    Frame header(int group, Frame frame) {
        return frame.start(kind, group, lane, client, id).session(session);
    }
}
