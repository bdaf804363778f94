package io.reachbench.client.udp;

import io.reachbench.api.Bytes;
import io.reachbench.api.Status;
import io.reachbench.net.partition.Partitioning;
import io.reachbench.net.partition.Partitioning.Scheme;
import io.reachbench.net.wire.Op;
import io.reachbench.net.wire.ScanPage;
import io.reachbench.net.wire.Shape;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads records in key order across partitions, a page at a time. Under range partitioning it walks from one server to
 * the next. Under hash partitioning it asks all at once for a little more than their share, and merges.
 */
abstract class Scan {
    /** The pages of one hash partition, or of all range partitions in turn. */
    private final class Source extends Request {
        final ScanPage page = new ScanPage();
        long token;
        int asked;
        boolean exhausted;

        @Override
        long token(Partitioning ignored) {
            return token;
        }

        @Override
        int expectedRecords() {
            return asked;
        }

        @Override
        void answered(boolean hit, int recordShape, byte[] body, int offset, int length) {
            page.open(body, offset, length);
            pageEnded();
        }

        @Override
        void failed(Status status, String cause) {
            failure = status;
            failureCause = cause;
            pageEnded();
        }

        void fetch() {
            double share = (double) wanted / sources.size();
            asked = (int) Math.min(Math.min(wanted, Integer.MAX_VALUE), (long) (share + 2 * Math.sqrt(share) + 1));
            ScanPage.writeRequest(content(), asked, cut);
            become(Op.SCAN, Shape.ABSENT);
            pagesAwaited++;
            submitTo(carrier);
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

    private final Carrier carrier;
    private final Partitioning partitioning;
    private final List<Source> sources = new ArrayList<>();
    private long cut;
    private long wanted;
    private int pagesAwaited;
    private @Nullable Status failure;
    private String failureCause = "";

    Scan(Carrier carrier, Partitioning partitioning) {
        this.carrier = carrier;
        this.partitioning = partitioning;
        for (int i = partitioning.scheme() == Scheme.HASH ? partitioning.servers() : 1; i > 0; i--) {
            sources.add(new Source());
        }
    }

    /** Takes the record under the page's cursor. Returns false to end the scan. */
    abstract boolean visit(ScanPage page);

    /** Called once for each {@link #start}. */
    abstract void ended(Status status, @Nullable String cause);

    /** Starts reading up to {@code limit} records, from the snapshot {@code atCut} or, if that is 0, the present. */
    final void start(Bytes from, long limit, long atCut) {
        wanted = limit;
        cut = atCut;
        failure = null;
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

    private void pageEnded() {
        if (--pagesAwaited > 0) {
            return;
        }
        if (failure != null) {
            ended(failure, failureCause);
            return;
        }
        Source next = least();
        while (next != null && visit(next.page) && --wanted > 0) {
            next.page.advance();
            next = least();
        }
        if (pagesAwaited == 0) {
            ended(Status.OK, null);
        }
    }

    /** The source with the next record. Null at the end, and when that cannot be told before more pages come. */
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
        return pagesAwaited > 0 ? null : least;
    }
}
