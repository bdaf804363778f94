package io.reachbench.harness.doctor;

import io.reachbench.api.Settings;
import io.reachbench.net.meter.Cpus;
import io.reachbench.net.meter.KernelFiles;
import io.reachbench.net.udp.UdpOptions;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;

/** The checks. Each looks at one thing, and says what to do about it. */
public final class Doctor {
    private static final long MB = 1 << 20;
    private static final long GB = 1 << 30;

    /** One each for a client, the switch, the servers and RocksDB's threads. */
    private static final int ENOUGH_CORES = 4;

    private static final long LEAST_DIRTY_BYTES = 512 * MB;
    private static final long LARGEST_WRITEBACK_BYTES = 4 * GB;
    private static final long LEAST_FREE_BYTES = GB;
    private static final long AMPLE_FREE_BYTES = 10 * GB;

    private final Path root;

    /** Reads {@code proc} and {@code sys} under {@code root}. */
    Doctor(Path root) {
        this.root = root;
    }

    /** Checks this machine for runs with the default settings that keep their data in {@code datadir}. */
    public static List<Check> examine(Path datadir) {
        Doctor doctor = new Doctor(Path.of("/"));
        UdpOptions udp = UdpOptions.from(Settings.empty());
        return List.of(
                doctor.socketBuffers(udp.receiveBufferBytes()),
                offloads(udp),
                cores(Cpus.allowed(), Runtime.getRuntime().availableProcessors(), udp.pin()),
                doctor.load(Cpus.allowed().size()),
                doctor.hugePages(),
                doctor.dirtyPages(),
                disk(datadir));
    }

    Check socketBuffers(long wantedBytes) {
        String subject = "socket buffers";
        OptionalLong receive = number("proc/sys/net/core/rmem_max");
        OptionalLong send = number("proc/sys/net/core/wmem_max");
        if (receive.isEmpty() || send.isEmpty()) {
            return Check.unknown(subject);
        }
        String found = "rmem_max is " + size(receive.getAsLong()) + " and wmem_max " + size(send.getAsLong());
        return Math.min(receive.getAsLong(), send.getAsLong()) >= wantedBytes
                ? Check.ok(subject, found)
                : Check.advice(
                        subject,
                        found,
                        "Sockets ask for " + size(wantedBytes) + ". With less, windows must be small or packets drop.",
                        "sudo sysctl -w net.core.rmem_max=" + Math.max(wantedBytes, receive.getAsLong())
                                + " net.core.wmem_max=" + Math.max(wantedBytes, send.getAsLong()));
    }

    private static Check offloads(UdpOptions udp) {
        return udp.offload()
                ? Check.ok("offloads", udp.describe())
                : Check.advice(
                        "offloads",
                        udp.describe() + ", without GSO/GRO",
                        "Each datagram crosses the kernel alone. Use Linux 5.0 or later, outside a sandboxed kernel.");
    }

    /** {@code usable} is less than the CPUs allowed where a container has a CPU quota. */
    static Check cores(List<Integer> allowed, int usable, boolean canPin) {
        String subject = "cores";
        String found = allowed.size() + " (CPUs " + Cpus.text(allowed) + ")";
        if (usable < allowed.size()) {
            return Check.advice(
                    subject,
                    found + ", under a quota of " + usable,
                    "A quota pauses every thread once it is spent. Give the container a CPU set instead.");
        }
        if (allowed.size() < ENOUGH_CORES) {
            return Check.advice(
                    subject,
                    found,
                    "With fewer than " + ENOUGH_CORES + ", roles share cores and uncapped runs measure this machine.",
                    "Quote the capped and normalized gains, or use a larger machine.");
        }
        return canPin
                ? Check.ok(subject, found)
                : Check.advice(subject, found + ", without pinning", "Run on Linux, with sched_setaffinity allowed.");
    }

    Check load(int cores) {
        String average = read("proc/loadavg").split(" ", -1)[0];
        if (!average.matches("\\d+\\.\\d+")) {
            return Check.unknown("other work");
        }
        String found = "the load average is " + average;
        return Double.parseDouble(average) < Math.max(0.5, 0.1 * cores)
                ? Check.ok("other work", found)
                : Check.advice("other work", found, "Something has been running in the last minute. Let it end first.");
    }

    Check hugePages() {
        String subject = "huge pages";
        String file = "sys/kernel/mm/transparent_hugepage/enabled";
        String modes = read(file);
        if (!modes.matches(".*\\[\\w+].*")) {
            return Check.unknown(subject);
        }
        String mode = modes.substring(modes.indexOf('[') + 1, modes.indexOf(']'));
        String found = "transparent huge pages are set to " + mode;
        return mode.equals("never")
                ? Check.advice(
                        subject,
                        found,
                        "Memtables and switch slots are read at random, so small pages cost many TLB misses.",
                        "echo madvise | sudo tee /" + file)
                : Check.ok(subject, found);
    }

    Check dirtyPages() {
        String subject = "dirty pages";
        OptionalLong background = dirtyLimit("dirty_background");
        OptionalLong limit = dirtyLimit("dirty");
        if (background.isEmpty() || limit.isEmpty()) {
            return Check.unknown(subject);
        }
        String found = "writeback starts at about " + size(background.getAsLong()) + ", and writers block at "
                + size(limit.getAsLong());
        if (limit.getAsLong() < LEAST_DIRTY_BYTES) {
            return Check.advice(
                    subject,
                    found,
                    "The write-ahead logs will soon wait for the disk.",
                    "sudo sysctl -w vm.dirty_bytes=" + 2 * LEAST_DIRTY_BYTES);
        }
        return background.getAsLong() <= LARGEST_WRITEBACK_BYTES
                ? Check.ok(subject, found)
                : Check.advice(
                        subject,
                        found,
                        "So much leaves for the disk at once that throughput may dip.",
                        "sudo sysctl -w vm.dirty_background_bytes=" + GB);
    }

    /** The kernel has each limit in bytes or, if that is 0, in percent of the available memory. */
    private OptionalLong dirtyLimit(String name) {
        OptionalLong bytes = number("proc/sys/vm/" + name + "_bytes");
        OptionalLong percent = number("proc/sys/vm/" + name + "_ratio");
        OptionalLong kilobytes = KernelFiles.numberAfter("MemAvailable:", read("proc/meminfo"));
        if (bytes.orElse(0) > 0) {
            return bytes;
        }
        return percent.isEmpty() || kilobytes.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(kilobytes.getAsLong() * 1024 / 100 * percent.getAsLong());
    }

    static Check disk(Path datadir) {
        Path place = datadir.toAbsolutePath().normalize();
        while (!Files.exists(place) && place.getParent() != null) {
            place = place.getParent();
        }
        if (!Files.isDirectory(place) || !Files.isWritable(place)) {
            return Check.failed("disk", place + " is not a writable directory", "Choose another datadir.");
        }
        try {
            FileStore store = Files.getFileStore(place);
            return disk(place, store.type(), store.getUsableSpace());
        } catch (IOException e) {
            return Check.unknown("disk");
        }
    }

    static Check disk(Path place, String type, long freeBytes) {
        String found = size(freeBytes) + " free in " + place + " (" + type + ")";
        String makeRoom = "Free some space, or choose another datadir. Compaction needs about twice the data's size.";
        if (freeBytes < LEAST_FREE_BYTES) {
            return Check.failed("disk", found, makeRoom);
        }
        if (type.equals("tmpfs")) {
            return Check.advice(
                    "disk", found, "This is memory, so no figure will show a disk. Choose another datadir.");
        }
        return freeBytes < AMPLE_FREE_BYTES ? Check.advice("disk", found, makeRoom) : Check.ok("disk", found);
    }

    private String read(String file) {
        return KernelFiles.read(root.resolve(file));
    }

    private OptionalLong number(String file) {
        return KernelFiles.numberAfter("", read(file));
    }

    private static String size(long bytes) {
        if (bytes >= GB) {
            return String.format(Locale.ROOT, "%.1f GB", (double) bytes / GB);
        }
        return bytes >= MB ? bytes / MB + " MB" : bytes / 1024 + " KB";
    }
}
