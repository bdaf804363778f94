package io.reachbench.server.wal;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/**
 * A disk and an engine whose power can fail. Then each sector that was not forced is kept, dropped or garbled, and the
 * engine falls back to any commit since its last sync.
 */
final class SimulatedDisk implements LogFile.Opener, EngineProvider {
    private static final int SECTOR = 512;

    /** Stands for the value of a removed key. No test stores it. */
    private static final byte[] REMOVED = {0, 'g', 'o', 'n', 'e'};

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Write(Path file, long position, byte[] bytes) {}

    private final Random random;
    private final boolean shareable;
    private final List<Write> unforced = new ArrayList<>();
    private final List<Map<String, byte[]>> unsynced = new ArrayList<>();
    private final Map<String, byte[]> synced = new HashMap<>();
    private final Map<String, byte[]> visible = new HashMap<>();
    private long stepsLeft = Long.MAX_VALUE;
    private long forcesLeft = Long.MAX_VALUE;
    private boolean down;
    private int tornWrites;
    private volatile boolean removes = true;

    SimulatedDisk(long seed, boolean shareable) {
        random = new Random(seed);
        this.shareable = shareable;
    }

    Engine open(Settings settings, Path directory) {
        return new LoggedProvider(this, Optional.of(this))
                .configure(settings, 1)
                .open(directory);
    }

    /** Restores the power, until that many writes, forces, commits and syncs have begun. */
    synchronized void runFor(long steps) {
        down = false;
        stepsLeft = steps;
    }

    /** That force fails and drops its pages. Later ones succeed, as they do on Linux. */
    synchronized void failForce(long nth) {
        forcesLeft = nth;
    }

    /** From now on its engine is one without {@link Engine#remove}. */
    void refuseRemovals() {
        removes = false;
    }

    synchronized int tornWrites() {
        return tornWrites;
    }

    /** @param worst whether the engine loses all that it may */
    synchronized void cutPower(boolean worst) {
        down = true;
        unforced.forEach(this::tear);
        unforced.clear();
        unsynced.subList(0, worst ? 0 : random.nextInt(unsynced.size() + 1)).forEach(synced::putAll);
        unsynced.clear();
        visible.clear();
        visible.putAll(synced);
    }

    private void tear(Write write) {
        int fate = random.nextInt(4);
        int cut = random.nextInt(write.bytes().length);
        tornWrites += fate >= 2 ? 1 : 0;
        for (int at = 0; at < write.bytes().length; at += SECTOR) {
            byte[] sector = Arrays.copyOfRange(write.bytes(), at, at + SECTOR);
            if (fate == 3 && random.nextInt(8) == 0) {
                random.nextBytes(sector);
            }
            if (fate == 1 || (fate == 2 && at < cut) || (fate == 3 && random.nextBoolean())) {
                store(new Write(write.file(), write.position() + at, sector));
            }
        }
    }

    private static void store(Write write) {
        try (RandomAccessFile file = new RandomAccessFile(write.file().toFile(), "rw")) {
            file.seek(write.position());
            file.write(write.bytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void step() {
        if (!down && --stepsLeft == 0) {
            cutPower(random.nextBoolean());
        }
        if (down) {
            throw new RunFailedException("the power is off");
        }
    }

    @Override
    public LogFile open(Path file) {
        return new LogFile() {
            @Override
            public void write(ByteBuffer blocks, long position) {
                byte[] bytes = new byte[blocks.remaining()];
                blocks.get(bytes);
                synchronized (SimulatedDisk.this) {
                    step();
                    unforced.add(new Write(file, position, bytes));
                }
            }

            @Override
            public void force() throws IOException {
                // Lets other syncers overtake this one.
                LockSupport.parkNanos(random.nextInt(200_000));
                synchronized (SimulatedDisk.this) {
                    step();
                    List<Write> own = unforced.stream()
                            .filter(write -> write.file().equals(file))
                            .toList();
                    unforced.removeIf(write -> write.file().equals(file));
                    if (--forcesLeft == 0) {
                        throw new IOException("Input/output error");
                    }
                    own.forEach(SimulatedDisk::store);
                }
            }

            @Override
            public boolean isDirect() {
                return false;
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public String name() {
        return "machine";
    }

    @Override
    public Factory configure(Settings settings, int instances) {
        return directory -> new Handle();
    }

    private final class Handle implements Engine {
        private final Map<String, byte[]> pending = new HashMap<>();

        @Override
        public boolean get(Bytes key, Bytes value) {
            synchronized (SimulatedDisk.this) {
                byte[] found = pending.getOrDefault(key.toString(), visible.get(key.toString()));
                if (found == null || Arrays.equals(found, REMOVED)) {
                    return false;
                }
                value.set(found);
                return true;
            }
        }

        @Override
        public void put(Bytes key, Bytes value) {
            pending.put(key.toString(), value.toArray());
        }

        @Override
        public boolean remove(Bytes key) {
            if (removes) {
                pending.put(key.toString(), REMOVED);
            }
            return removes;
        }

        @Override
        public void commit() {
            synchronized (SimulatedDisk.this) {
                step();
                visible.putAll(pending);
                unsynced.add(Map.copyOf(pending));
                pending.clear();
            }
        }

        @Override
        public void sync() {
            synchronized (SimulatedDisk.this) {
                step();
                unsynced.forEach(synced::putAll);
                unsynced.clear();
            }
        }

        @Override
        public Optional<Engine> share() {
            return shareable ? Optional.of(new Handle()) : Optional.empty();
        }

        @Override
        public void scan(Bytes from, Visitor visitor) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Snapshot snapshot() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void close() {}
    }
}
