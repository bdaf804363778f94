package io.reachbench.server.rack;

import io.reachbench.api.Bytes;
import io.reachbench.api.Design;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.fragment.Fragment;
import io.reachbench.net.fragment.PartialMessages;
import io.reachbench.protocol.rack.Fragments;
import io.reachbench.protocol.rack.LentHeader;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackDesign;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.protocol.rack.ScanPage;
import io.reachbench.protocol.rack.Versions;
import io.reachbench.server.store.GroupCommit;
import io.reachbench.server.store.PageWriter;
import io.reachbench.server.store.StoredRecord;
import java.nio.charset.StandardCharsets;

/** Serves the gets, puts, field updates and scans that the switch forwards. */
final class ClientRequests {
    /** What became of a datagram. */
    enum Outcome {
        SERVED,
        /** A fragment that completes nothing yet, or a request that its client no longer waits for. */
        NO_REPLY,
        MALFORMED
    }

    private static final Bytes FIRST_RECORD_KEY = new Bytes().append((byte) 1);

    private final PartitionState partition;
    private final GroupCommit replies;
    private final PartialMessages partials;
    private final long switchAddress;
    private final Counter failures;
    private final Counter copyRequests;
    private final RackDesign design;
    private final Design.Server hook;
    private final LentHeader header;
    private final Packet request;
    private final Packet reply;
    private final Fragments fragments = new Fragments();
    private final PageWriter pages = new PageWriter();
    private final Bytes key = new Bytes();
    private final StoredRecord incoming = new StoredRecord();

    ClientRequests(
            Settings settings,
            RackDesign design,
            PartitionState partition,
            GroupCommit replies,
            long switchAddress,
            Environment environment) {
        this.design = design;
        hook = design.calls()
                .get(() -> design.plugin().server(settings, partition.share().server()));
        header = new LentHeader(design);
        request = design.newPacket();
        reply = design.newPacket();
        copyRequests = environment.counters().declare(Metrics.COPY_REQUESTS);
        this.partition = partition;
        this.replies = replies;
        this.switchAddress = switchAddress;
        partials = new PartialMessages(
                environment.clock(), environment.counters().declare(Metrics.ABANDONED_REASSEMBLIES)::increment);
        failures = environment.counters().declare(Metrics.FAILED_REQUESTS);
    }

    Outcome serve(byte[] datagram, int length) {
        if (!request.parse(datagram, length) || !hasValidHeader()) {
            return Outcome.MALFORMED;
        }
        if (design.headerBytes() > 0) {
            callHook();
        }
        try {
            replies.requireHealthy();
            partition.snapshots().reach(Versions.cutId(request.epoch(), request.snapshot()));
            if (!request.has(Packet.FRAGMENT)) {
                return serve(datagram, request.bodyOffset(), request.bodyLength());
            }
            Fragment fragment = fragments.parse(request);
            if (fragment == null || fragment.totalBytes() > Packet.MAX_RECORD_BYTES) {
                return Outcome.MALFORMED;
            }
            long key = PartialMessages.key(PartialMessages.key(request.id(), request.lane()), request.epoch());
            Bytes body = partials.add(PartialMessages.key(key, fragment.totalBytes()), fragment);
            return body == null ? Outcome.NO_REPLY : serve(body.array(), 0, body.length());
        } catch (RunFailedException e) {
            failures.increment();
            byte[] cause = String.valueOf(e.getMessage()).getBytes(StandardCharsets.UTF_8);
            reply.startReply(request).flag(Packet.FAILED);
            reply.body(cause, 0, Math.min(cause.length, reply.bodyCapacity())).sendTo(switchAddress, replies);
            return Outcome.SERVED;
        }
    }

    /** Drops stale fragments, and returns when that is next due. */
    long tick() {
        return partials.trim();
    }

    private boolean hasValidHeader() {
        request.copyKey(key);
        return !request.has(Packet.REPLY)
                && request.epoch() > 0
                && request.lane() >= 0
                && request.lane() < Packet.MAX_LANES
                && request.version() >= 0
                && (Packet.isRecordKey(key.array(), key.length()) || request.op() == Op.SCAN);
    }

    /** A hook that throws ends the server, which has then acknowledged nothing that it has not committed. */
    private void callHook() {
        try {
            hook.serving(header.key(key), isHome(), header.of(request));
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            throw design.calls().failure(e);
        }
        header.returnTo(request);
    }

    private boolean isHome() {
        return Long.compareUnsigned(request.token(), partition.share().firstToken()) >= 0
                && Long.compareUnsigned(request.token(), partition.share().lastToken()) <= 0;
    }

    private Outcome serve(byte[] body, int offset, int length) {
        reply.startReply(request);
        if (design.values() == Design.Values.ON_SERVERS && !isHome()) {
            return serveCopy(body, offset, length);
        }
        return switch (request.op()) {
            case Op.GET -> replyWith(partition.store().read(key));
            case Op.PUT -> put(body, offset, length);
            case Op.UPDATE -> update(body, offset, length);
            case Op.SCAN -> scan(body, offset, length);
            default -> Outcome.MALFORMED;
        };
    }

    /** Only a key's home can apply an update exactly once, so here one reads the copy, for the switch to take there. */
    private Outcome serveCopy(byte[] body, int offset, int length) {
        copyRequests.increment();
        long period = Versions.periodId(request.epoch(), request.snapshot());
        if (request.op() == Op.GET || request.op() == Op.UPDATE) {
            return replyWith(partition.copies().read(key, period));
        } else if (request.op() != Op.PUT || !copyWrittenRecord(body, offset, length)) {
            return Outcome.MALFORMED;
        } else if (period < partition.metadata().lastCut()) {
            throw Copies.tooLate();
        }
        return acknowledge(partition.copies().write(key, period, incoming));
    }

    private Outcome put(byte[] body, int offset, int length) {
        if (!copyWrittenRecord(body, offset, length)) {
            return Outcome.MALFORMED;
        }
        if (partition.store().isTooOld(incoming.version())) {
            return Outcome.NO_REPLY;
        }
        return acknowledge(partition.store().write(key, incoming));
    }

    private Outcome update(byte[] fields, int offset, int length) {
        if (request.has(Packet.DIRTY)) {
            copyInlineRecord();
        } else {
            incoming.setNeverWritten();
        }
        if (!isValid(incoming) || !RecordShape.isValid(RecordShape.FIELDS, fields, offset, length)) {
            return Outcome.MALFORMED;
        }
        int order = partition.metadata().compareWithLastUpdate(request.lane(), request.epoch(), request.id());
        if (order < 0) {
            return Outcome.NO_REPLY;
        }
        if (order == 0) {
            return acknowledge(partition.store().read(key));
        }
        StoredRecord merged = partition.store().update(key, incoming, fields, offset, length);
        partition.metadata().noteUpdate(request.lane(), request.epoch(), request.id());
        return acknowledge(merged);
    }

    private Outcome scan(byte[] body, int offset, int length) {
        if (length != ScanPage.REQUEST_BYTES) {
            return Outcome.MALFORMED;
        }
        Bytes from = Packet.isRecordKey(key.array(), key.length()) ? key : FIRST_RECORD_KEY;
        Bytes page = pages.start(
                ScanPage.requestedLimit(body, offset), partition.share().lastToken());
        long cut = ScanPage.requestedCut(body, offset);
        if (cut == 0) {
            partition.tombstones().scan(from, pages);
        } else {
            partition.snapshots().at(cut).scan(from, pages);
        }
        // The switch put the version of its last absorbed write there.
        reply.version(request.version());
        fragments.send(reply, page.array(), 0, page.length(), switchAddress, replies);
        return Outcome.SERVED;
    }

    /** Returns whether a put's record is valid. */
    private boolean copyWrittenRecord(byte[] body, int offset, int length) {
        if (request.has(Packet.INLINE)) {
            copyInlineRecord();
        } else {
            incoming.set(request.version(), request.shape(), body, offset, length);
        }
        return isValid(incoming);
    }

    private void copyInlineRecord() {
        incoming.set(request.version(), request.shape(), request.array(), request.valueOffset(), request.valueLength());
    }

    private static boolean isValid(StoredRecord record) {
        return RecordShape.isValid(record.shape(), record.array(), StoredRecord.CONTENT, record.contentLength());
    }

    /** With the record, if the switch asked for that and it fits one datagram. */
    private Outcome acknowledge(StoredRecord stored) {
        return request.has(Packet.WITH_RECORD) && stored.contentLength() <= request.replyCapacity()
                ? replyWith(stored)
                : acknowledge(stored.version());
    }

    /** The key goes back too: it makes this the size of the switch's own acknowledgements, and GSO sends them as one. */
    private Outcome acknowledge(long version) {
        setVersion(version);
        reply.key(key).sendTo(switchAddress, replies);
        return Outcome.SERVED;
    }

    private void setVersion(long version) {
        reply.version(version);
        if (Versions.isMerged(version)) {
            reply.token(partition.metadata().revision());
        }
    }

    private Outcome replyWith(StoredRecord record) {
        setVersion(record.version());
        reply.flag(Packet.WITH_RECORD).shape(record.shape());
        // A program that asks for the record of a get or an update can take several fields inline.
        boolean inlineFields = record.shape() == RecordShape.FIELDS
                && request.has(Packet.WITH_RECORD)
                && request.op() != Op.PUT
                && record.contentLength() <= reply.inlineWidth();
        if (inlineFields || reply.fitsInline(record.shape(), record.contentLength())) {
            reply.inline(record.array(), StoredRecord.CONTENT, record.contentLength())
                    .key(key)
                    .sendTo(switchAddress, replies);
        } else {
            fragments.send(
                    reply.key(key),
                    record.array(),
                    StoredRecord.CONTENT,
                    record.contentLength(),
                    switchAddress,
                    replies);
        }
        return Outcome.SERVED;
    }
}
