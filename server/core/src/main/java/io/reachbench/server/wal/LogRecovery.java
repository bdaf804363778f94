package io.reachbench.server.wal;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.server.datadir.LogFolder;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Gives an engine the commits that only its log has. They end at the first gap: whatever lies beyond one was never
 * acknowledged. The log is checked whole before the engine changes, and only read, so a crash here does no harm.
 */
final class LogRecovery {
    private record Found(SegmentFormat.Header header, Path file, int at) {}

    private final LogFolder folder;
    private final long applied;

    /** The batches that the engine lacks, wholly or in part, by their first commit. */
    private final NavigableMap<Long, Found> batches = new TreeMap<>();

    private LogRecovery(LogFolder folder, long applied) {
        this.folder = folder;
        this.applied = applied;
    }

    /**
     * Replays the log into the engine, syncs it, and then removes the log.
     *
     * @throws BadInputException if the log has lost something that was forced. Nothing is changed then
     */
    static void replay(LogFolder folder, Engine engine) {
        try {
            if (folder.files() > 0) {
                new LogRecovery(folder, LogRecords.lastAppliedTo(engine)).into(engine);
            }
        } catch (IOException e) {
            throw new RunFailedException("cannot read the log in " + folder.path() + ": " + FileErrors.reason(e), e);
        }
        folder.remove();
    }

    private void into(Engine engine) throws IOException {
        for (int index = 0; index < folder.files(); index++) {
            findBatches(index);
        }
        long reached = applied;
        List<Found> prefix = new ArrayList<>();
        for (Found batch : batches.values()) {
            if (batch.header().first() <= reached + 1) {
                prefix.add(batch);
                reached = batch.header().last();
            }
        }
        for (Found batch : batches.values()) {
            requireNothingLost(batch.header(), reached);
        }
        LogRecords puts = new LogRecords();
        for (Found batch : prefix) {
            try (RandomAccessFile file = new RandomAccessFile(batch.file().toFile(), "r")) {
                int length = batch.header().putsBytes();
                file.seek(SegmentFormat.putsAt(batch.at()));
                file.readFully(puts.bytes.resize(length), 0, length);
            }
            puts.applyTo(engine, batch.header().last());
        }
        engine.sync();
    }

    /** Tries every block, so that batches behind a damaged one are found too. */
    private void findBatches(int index) throws IOException {
        Path file = Segments.file(folder, index);
        if (!Files.isRegularFile(file)) {
            throw folder.lost(file.getFileName() + " is missing");
        }
        ByteBuffer content = ByteBuffer.wrap(Files.readAllBytes(file));
        if (!SegmentFormat.startsSegment(content, folder.id(), index, file)) {
            throw folder.lost(file.getFileName() + " is damaged, or belongs to another log");
        }
        if (content.limit() < SegmentFormat.segmentBytes(content)) {
            throw folder.lost(file.getFileName() + " was cut short");
        }
        for (int at = SegmentFormat.BLOCK; at < content.limit(); ) {
            SegmentFormat.Header header = SegmentFormat.decode(folder.id(), content, at);
            if (header != null && header.last() > applied) {
                batches.put(header.first(), new Found(header, file, at));
            }
            at += header == null ? SegmentFormat.BLOCK : header.storedBytes();
        }
    }

    private void requireNothingLost(SegmentFormat.Header header, long reached) {
        if (header.durable() > reached) {
            throw damaged(reached + 1);
        }
        if (header.previous() > applied && !batches.containsKey(header.previous())) {
            throw damaged(header.previous());
        }
    }

    private BadInputException damaged(long commit) {
        return folder.lost("commit " + commit + " was forced to disk, and is now damaged");
    }
}
