package io.reachbench.server.engine.memory;

import static io.reachbench.server.engine.memory.Pages.NONE;

import io.reachbench.api.Bytes;
import io.reachbench.api.RunFailedException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.TreeSet;

/**
 * The overwritten and removed values that open snapshots still show.
 *
 * <p>A snapshot is the number of the epoch that it ends. The first overwrite of an entry after it appends the old value
 * to the new epoch's log, and links the entry to that. Only earlier snapshots follow such a link, so once they are
 * closed the log's pages go back without anyone visiting an entry.
 *
 * <p>Current values have priority over old ones: without room for them, the open snapshots are lost. Thread-safe, if the
 * caller guards the entry that it names.
 */
final class SnapshotVersions {
    private static final int EPOCH = 0;
    private static final int OLDER = 4;
    private static final int LENGTH = 8;
    private static final int VALUE = 12;

    /** The length of a version in which the entry had been removed. */
    private static final int REMOVED = -1;

    /** Its pages are linked by their tags. */
    private static final class Log {
        final int epoch;
        int first = NONE;
        int last = NONE;
        int usedBytes = Pages.PAGE_BYTES;

        Log(int epoch) {
            this.epoch = epoch;
        }
    }

    private final PageBudget budget;
    private final Pages pages;
    private final EntryLayout entries;
    private final TreeSet<Integer> open = new TreeSet<>();
    private final Deque<Log> logs = new ArrayDeque<>();
    private final Bytes old = new Bytes();
    private volatile int epoch = 1;
    private volatile int newestOpen;
    private long lost;

    SnapshotVersions(PageBudget budget, EntryLayout entries) {
        this.budget = budget;
        this.entries = entries;
        pages = budget.pages;
    }

    int epoch() {
        return epoch;
    }

    /** How many snapshots were given up. */
    synchronized long lost() {
        return lost;
    }

    /** Call while no put is under way. */
    synchronized int open() {
        int snapshot = epoch;
        open.add(snapshot);
        newestOpen = snapshot;
        epoch = snapshot + 1;
        logs.add(new Log(snapshot + 1));
        return snapshot;
    }

    synchronized void close(int snapshot) {
        open.remove(snapshot);
        trim();
    }

    /** Call before overwriting or removing the entry. */
    void preserve(int entry) {
        if (pages.getInt(entry, EntryLayout.EPOCH) <= newestOpen) {
            save(entry);
        }
    }

    /** Whether an open snapshot may show one of the entry's older values. */
    boolean needs(int entry) {
        return newestOpen > 0 && pages.getInt(entry, EntryLayout.OLDER) != NONE && isOpenBefore(entry);
    }

    private synchronized boolean isOpenBefore(int entry) {
        return !open.isEmpty() && open.first() < pages.getInt(entry, EntryLayout.EPOCH);
    }

    /** Gives up the open snapshots if that frees memory, and returns whether it did. */
    synchronized boolean dropToFreeMemory() {
        for (Log log : logs) {
            if (log.first != NONE) {
                loseAll();
                return true;
            }
        }
        return false;
    }

    /** Throws if the snapshot was given up. */
    synchronized void requireOpen(int snapshot) {
        if (!open.contains(snapshot)) {
            throw new RunFailedException("the snapshot is gone: the memory engine had no room for the values "
                    + "overwritten since; raise memory.limit, or take it while nothing writes");
        }
    }

    /** Fills {@code value} and returns true if the snapshot has the entry. */
    synchronized boolean read(int entry, int snapshot, Bytes value) {
        requireOpen(snapshot);
        if (pages.getInt(entry, EntryLayout.EPOCH) <= snapshot) {
            return entries.readValue(entry, value);
        }
        int version = pages.getInt(entry, EntryLayout.OLDER);
        while (version != NONE && pages.getInt(version, EPOCH) > snapshot) {
            version = pages.getInt(version, OLDER);
        }
        if (version == NONE || pages.getInt(version, LENGTH) == REMOVED) {
            return false;
        }
        byte[] target = value.resize(pages.getInt(version, LENGTH));
        int page = Pages.pageOf(version);
        int skip = (version - page) * Pages.UNIT_BYTES + VALUE;
        for (int at = 0; at < value.length(); page = (int) pages.tag(page), skip = 0) {
            int count = Math.min(value.length() - at, Pages.PAGE_BYTES - skip);
            pages.buffer(page).get(Pages.offset(page) + skip, target, at, count);
            at += count;
        }
        return true;
    }

    private synchronized void save(int entry) {
        if (open.isEmpty()) {
            return;
        }
        int version = append(logs.getLast(), entry);
        if (version == NONE) {
            loseAll();
            return;
        }
        pages.putInt(entry, EntryLayout.OLDER, version);
        pages.putInt(entry, EntryLayout.EPOCH, epoch);
    }

    private int append(Log log, int entry) {
        if (!hasRoom(log)) {
            return NONE;
        }
        int version = log.last + log.usedBytes / Pages.UNIT_BYTES;
        pages.putInt(version, EPOCH, pages.getInt(entry, EntryLayout.EPOCH));
        pages.putInt(version, OLDER, pages.getInt(entry, EntryLayout.OLDER));
        pages.putInt(version, LENGTH, entries.readValue(entry, old.clear()) ? old.length() : REMOVED);
        log.usedBytes += VALUE;
        for (int at = 0; at < old.length(); ) {
            if (!hasRoom(log)) {
                return NONE;
            }
            int count = Math.min(old.length() - at, Pages.PAGE_BYTES - log.usedBytes);
            ByteBuffer buffer = pages.buffer(log.last);
            buffer.put(Pages.offset(log.last) + log.usedBytes, old.array(), at, count);
            log.usedBytes += count;
            at += count;
        }
        log.usedBytes = Pages.units(log.usedBytes) * Pages.UNIT_BYTES;
        return version;
    }

    private boolean hasRoom(Log log) {
        if (log.usedBytes < Pages.PAGE_BYTES) {
            return true;
        }
        int page = budget.take(false);
        if (page == NONE) {
            return false;
        }
        pages.tag(page, NONE);
        if (log.first == NONE) {
            log.first = page;
        } else {
            pages.tag(log.last, page);
        }
        log.last = page;
        log.usedBytes = 0;
        return true;
    }

    private void loseAll() {
        lost += open.size();
        open.clear();
        trim();
    }

    private void trim() {
        newestOpen = open.isEmpty() ? 0 : open.last();
        while (!logs.isEmpty() && (open.isEmpty() || logs.getFirst().epoch <= open.first())) {
            for (int page = logs.removeFirst().first; page != NONE; ) {
                int next = (int) pages.tag(page);
                budget.release(page);
                page = next;
            }
        }
    }
}
