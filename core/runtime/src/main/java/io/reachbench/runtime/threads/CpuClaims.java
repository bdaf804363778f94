package io.reachbench.runtime.threads;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.reachbench.net.meter.CpuTopology;
import io.reachbench.net.meter.Cpus;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The CPUs to which one host has pinned threads, made known to the same user's other runs on this machine. They meet in
 * a file. A claim is a shared lock on a byte of it, which the system releases however the process ends. The file's
 * content counts each CPU's claims, so that a run also learns of one that came and went while it was running.
 */
final class CpuClaims implements AutoCloseable {
    private static final Duration GUARD_LIMIT = Duration.ofSeconds(2);
    private static final Duration GUARD_RETRY = Duration.ofMillis(2);

    /** Held while a process looks at the claims or changes them. */
    private static final long GUARD = 0;

    /** Closing any channel of a file drops all of a process's locks on it, so each is opened once. */
    private static final Map<Path, Shared> FILES = new HashMap<>();

    /** A loop needs its CPU to itself. An engine's threads have all that are left over, and may leave most idle. */
    private enum Use {
        LOOP,
        ENGINE;

        long position(int cpu) {
            return 1 + 2L * cpu + ordinal();
        }
    }

    private record Shared(FileChannel file, Map<Long, FileLock> locks, List<Long> holders) {}

    private interface Step {
        void take(Shared shared) throws IOException;
    }

    private final Path path;
    private final CpuTopology machine;
    private final Set<Long> held = new HashSet<>();
    private final Set<Integer> claimed = new TreeSet<>();

    /** Of each CPU on the claimed cores, how many claims it has had if no other run has made one. */
    private final Map<Integer, Long> expectedCounts = new HashMap<>();

    private final Set<Integer> contended = new TreeSet<>();
    private @Nullable IOException failure;

    CpuClaims() {
        this(
                Path.of(
                        System.getProperty("java.io.tmpdir"),
                        "reachbench-cpus-" + System.getProperty("user.name", "").replaceAll("\\W", "_") + ".lock"),
                CpuTopology.HERE);
    }

    CpuClaims(Path path, CpuTopology machine) {
        this.path = path;
        this.machine = machine;
    }

    /** Plans and claims in one step, so that two runs that start together choose differently. */
    CoreMap claim(Function<List<Integer>, CoreMap> planAround) {
        List<CoreMap> planned = new ArrayList<>();
        guarded(shared -> {
            List<Integer> taken = new ArrayList<>();
            for (int cpu : machine.cpus()) {
                if (isTaken(shared, Use.LOOP.position(cpu))) {
                    taken.add(cpu);
                }
            }
            CoreMap map = planAround.apply(taken);
            planned.add(map);
            claim(shared, map.loops(), Use.LOOP);
            claim(shared, map.background(), Use.ENGINE);
        });
        return planned.isEmpty() ? planAround.apply(List.of()) : planned.get(0);
    }

    /** For a loop whose CPU is not this process's to choose. */
    void claim(int cpu) {
        guarded(shared -> claim(shared, List.of(cpu), Use.LOOP));
    }

    /** What was shared with other runs since the first claim, in words. */
    Optional<String> sharing() {
        guarded(shared -> {
            for (Map.Entry<Integer, Long> expected : expectedCounts.entrySet()) {
                if (count(shared, expected.getKey()) != expected.getValue()) {
                    contended.add(expected.getKey());
                }
            }
        });
        synchronized (FILES) {
            List<Integer> ours = machine.withSiblings(contended).stream()
                    .filter(claimed::contains)
                    .toList();
            return ours.isEmpty()
                    ? Optional.ofNullable(failure).map(cause -> "perhaps CPUs, with other runs (" + cause + ")")
                    : Optional.of("the core of CPU " + Cpus.text(ours) + " with another ReachBench process");
        }
    }

    @Override
    public void close() {
        synchronized (FILES) {
            Shared shared = FILES.get(path);
            for (Long position : held) {
                if (shared != null
                        && shared.holders().remove(position)
                        && !shared.holders().contains(position)) {
                    try {
                        Optional.ofNullable(shared.locks().remove(position))
                                .orElseThrow()
                                .release();
                    } catch (IOException e) {
                        // The channel is closed, which has released it.
                    }
                }
            }
            held.clear();
        }
    }

    private void claim(Shared shared, Collection<Integer> cpus, Use use) throws IOException {
        for (int cpu : machine.withSiblings(cpus)) {
            if (!expectedCounts.containsKey(cpu)) {
                expectedCounts.put(cpu, count(shared, cpu));
                if (isTaken(shared, Use.LOOP.position(cpu)) || isTaken(shared, Use.ENGINE.position(cpu))) {
                    contended.add(cpu);
                }
            }
        }
        for (int cpu : cpus) {
            long position = use.position(cpu);
            if (held.contains(position)) {
                continue;
            }
            if (!shared.locks().containsKey(position)) {
                FileLock lock = shared.file().tryLock(position, 1, true);
                if (lock == null) {
                    throw new IOException(path + " is locked");
                }
                shared.locks().put(position, lock);
            }
            shared.holders().add(position);
            held.add(position);
            claimed.add(cpu);
            expectedCounts.merge(cpu, 1L, Long::sum);
            shared.file().write(ByteBuffer.allocate(Long.BYTES).putLong(0, count(shared, cpu) + 1), offset(cpu));
        }
    }

    private static boolean isTaken(Shared shared, long position) throws IOException {
        if (shared.locks().containsKey(position)) {
            return true;
        }
        try (FileLock probe = shared.file().tryLock(position, 1, false)) {
            return probe == null;
        }
    }

    private static long count(Shared shared, int cpu) throws IOException {
        ByteBuffer count = ByteBuffer.allocate(Long.BYTES);
        shared.file().read(count, offset(cpu));
        return count.getLong(0);
    }

    private static long offset(int cpu) {
        return (long) Long.BYTES * cpu;
    }

    /** A run can do without the claims, so a failure is only noted. */
    private void guarded(Step step) {
        synchronized (FILES) {
            try {
                Shared shared = FILES.get(path);
                if (shared == null || !shared.file().isOpen()) {
                    FileChannel file = FileChannel.open(path, CREATE, READ, WRITE, NOFOLLOW_LINKS);
                    shared = new Shared(file, new HashMap<>(), new ArrayList<>());
                    FILES.put(path, shared);
                }
                long start = System.nanoTime();
                while (System.nanoTime() - start < GUARD_LIMIT.toNanos()) {
                    try (FileLock guard = shared.file().tryLock(GUARD, 1, false)) {
                        if (guard != null) {
                            step.take(shared);
                            return;
                        }
                    }
                    LockSupport.parkNanos(GUARD_RETRY.toNanos());
                }
                throw new IOException(path + " is locked");
            } catch (IOException e) {
                failure = e;
            }
        }
    }
}
