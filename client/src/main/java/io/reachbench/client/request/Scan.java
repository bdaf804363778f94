package io.reachbench.client.request;

import io.reachbench.api.Bytes;
import io.reachbench.api.Status;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.partition.Partitioning;
import io.reachbench.protocol.partition.Partitioning.Scheme;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.protocol.rack.ScanPage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads records in key order across partitions, a page at a time. Under range partitioning it walks from one server to
 * the next. Under hash partitioning it asks all at once for a little more than their share, and merges. Records that
 * come from the switch's slots are merged in too, and replace those of the pages.
 */
public abstract class Scan {
    /** A record that replaces its server's. An absent one hides it. */
    public record SlotValue(int shape, Blob bytes) {}

    /** The pages of one hash partition, or of all range partitions in turn. */
    private final class Source extends Request {
        final ScanPage page = new ScanPage();
        long token;
        int asked;
        boolean exhausted;

        @Override
        public long token(Partitioning ignored) {
            return token;
        }

        @Override
        public int expectedRecords() {
            return asked;
        }

        @Override
        public void answered(boolean hit, int recordShape, byte[] body, int offset, int length) {
            page.open(body, offset, length);
            if (!hasPage) {
                hasPage = true;
                firstPageCame(replyVersion);
            }
            stepEnded();
        }

        @Override
        public void failed(Status status, String cause) {
            stepFailed(status, cause);
        }

        void fetch() {
            double share = (double) wanted / sources.size();
            asked = (int) Math.min(Math.min(wanted, Integer.MAX_VALUE), (long) (share + 2 * Math.sqrt(share) + 1));
            ScanPage.writeRequest(content(), asked, cut);
            setOp(Op.SCAN, RecordShape.ABSENT);
            beginStep();
            submitTo(sender);
        }

        /** Asks for the page after a used-up one, if there is any. */
        void refill() {
            if (page.continues()) {
                page.copyKey(key());
                fetch();
            } else if (partitioning.scheme() == Scheme.RANGE && page.lastToken() != Partitioning.LAST_TOKEN) {
                token = page.lastToken() + 1;
                fetch();
            } else {
                exhausted = true;
            }
        }
    }

    /** The records from slots that have not been visited yet. */
    protected final NavigableMap<Blob, SlotValue> fromSlots = new TreeMap<>();

    /** The key from which on slots have yet to be read, or null if there is none left to read. */
    @Nullable
    Blob unreadSlots;

    final RequestSender sender;
    private final Bytes key = new Bytes();
    private final Partitioning partitioning;
    private final List<Source> sources = new ArrayList<>();
    private long cut;
    private long wanted;
    private int stepsAwaited;
    private boolean hasPage;
    private @Nullable Status failure;
    private String failureCause = "";

    protected Scan(RequestSender sender, Partitioning partitioning) {
        this.sender = sender;
        this.partitioning = partitioning;
        for (int i = partitioning.scheme() == Scheme.HASH ? partitioning.servers() : 1; i > 0; i--) {
            sources.add(new Source());
        }
    }

    /** Takes the next record. Returns false to end the scan. */
    protected abstract boolean visit(Bytes storedKey, int shape, byte[] record, int offset, int length);

    /** Takes the version in the first reply after a {@link #start}. This is the time to set {@link #unreadSlots}. */
    void firstPageCame(long version) {}

    /**
     * Begins the steps that fill {@link #fromSlots} and move {@link #unreadSlots} on.
     *
     * @param through the last key that the pages in hand reach, or empty if they reach the end
     * @param limit how many records the scan still wants
     */
    void readSlots(Blob from, Blob through, long limit) {
        throw new IllegalStateException("this scan reads no slots");
    }

    /** Called once for each {@link #start}. */
    protected abstract void ended(Status status, @Nullable String cause);

    /** Starts reading up to {@code limit} records, from the snapshot {@code atCut} or, if that is 0, the present. */
    protected final void start(Bytes from, long limit, long atCut) {
        wanted = limit;
        cut = atCut;
        failure = null;
        hasPage = false;
        unreadSlots = null;
        if (limit <= 0) {
            ended(Status.OK, null);
            return;
        }
        for (int i = 0; i < sources.size(); i++) {
            Source source = sources.get(i);
            source.key().set(from);
            source.token = partitioning.token(from.array(), from.length(), partitioning.equalShare(i));
            source.exhausted = false;
            source.fetch();
        }
    }

    /** Drops the pages in hand, and reads the rest of the scan anew. */
    final void restart(Blob from) {
        start(key.set(from.array()), wanted, cut);
    }

    /** The merge waits until every step has ended. */
    final void beginStep() {
        stepsAwaited++;
    }

    final void stepFailed(Status status, String cause) {
        failure = status;
        failureCause = cause;
        stepEnded();
    }

    final void stepEnded() {
        if (--stepsAwaited > 0) {
            return;
        }
        while (failure == null && stepsAwaited == 0 && mergeOne()) {
            // Each turn visits a record or begins steps.
        }
        if (stepsAwaited == 0) {
            fromSlots.clear();
            ended(failure == null ? Status.OK : failure, failure == null ? null : failureCause);
        }
    }

    /** Returns false at the end of the scan. */
    private boolean mergeOne() {
        Source next = least();
        if (stepsAwaited > 0) {
            return true;
        }
        if (!fromSlots.isEmpty()) {
            int order =
                    next == null ? 1 : next.page.compareKey(fromSlots.firstKey().array());
            if (next != null && order == 0) {
                next.page.advance();
            }
            if (order >= 0) {
                return visitFirstSlot();
            }
        } else if (unreadSlots != null && (next == null || next.page.compareKey(unreadSlots.array()) >= 0)) {
            readSlots(unreadSlots, reachOfPages(), wanted);
            return true;
        }
        if (next == null) {
            return false;
        }
        ScanPage page = next.page;
        boolean goOn = visit(page.copyKey(key), page.shape(), page.array(), page.recordOffset(), page.recordLength());
        page.advance();
        return goOn && --wanted > 0;
    }

    private boolean visitFirstSlot() {
        Map.Entry<Blob, SlotValue> first = fromSlots.pollFirstEntry();
        SlotValue value = first.getValue();
        return value.shape() == RecordShape.ABSENT
                || (visit(
                                key.set(first.getKey().array()),
                                value.shape(),
                                value.bytes().array(),
                                0,
                                value.bytes().length())
                        && --wanted > 0);
    }

    private Blob reachOfPages() {
        return sources.stream()
                .map(source -> source.page.copyContinuation(key))
                .filter(Objects::nonNull)
                .map(Blob::of)
                .min(Comparator.naturalOrder())
                .orElse(Blob.EMPTY);
    }

    /** The source with the next record. Null at the end. It means nothing if this had to ask for more pages. */
    private @Nullable Source least() {
        Source least = null;
        for (int i = 0; i < sources.size(); i++) {
            Source source = sources.get(i);
            if (source.page.hasRecord()) {
                least = least == null || source.page.compareKey(least.page) < 0 ? source : least;
            } else if (!source.exhausted) {
                source.refill();
            }
        }
        return least;
    }
}
