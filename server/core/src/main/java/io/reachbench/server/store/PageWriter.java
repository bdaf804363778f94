package io.reachbench.server.store;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.protocol.rack.ScanPage;

/** Fills a {@link ScanPage} from an engine's scan. */
public final class PageWriter implements Engine.Visitor {
    /** Bounds the time that a run of tombstones can take from other requests. */
    private static final int MAX_ENTRIES_VISITED = 4096;

    private final Bytes page = new Bytes();
    private final Bytes successor = new Bytes();
    private int wanted;
    private int visitsLeft;

    /** Begins a page, and returns it for the scan to fill. */
    public Bytes start(int limit, long lastToken) {
        wanted = limit;
        visitsLeft = MAX_ENTRIES_VISITED;
        ScanPage.start(page, lastToken);
        return page;
    }

    @Override
    public boolean visit(Bytes key, Bytes stored) {
        if (wanted <= 0 || visitsLeft-- == 0 || page.length() >= ScanPage.TARGET_BYTES) {
            ScanPage.append(page, key, RecordShape.ABSENT, stored.array(), 0, 0);
            return false;
        }
        int shape = StoredRecord.shapeOf(stored);
        if (shape != RecordShape.ABSENT) {
            int length = stored.length() - StoredRecord.CONTENT;
            ScanPage.append(page, key, shape, stored.array(), StoredRecord.CONTENT, length);
            wanted--;
        }
        // Going on from the next possible key spares the engine one more entry. The longest keys have no such
        // successor.
        if (wanted == 0 && key.length() < Packet.MAX_KEY_BYTES) {
            ScanPage.append(page, successor.set(key).append((byte) 0), RecordShape.ABSENT, stored.array(), 0, 0);
            return false;
        }
        return true;
    }
}
