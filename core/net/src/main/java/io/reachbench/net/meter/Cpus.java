package io.reachbench.net.meter;

import com.sun.jna.LastErrorException;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import com.sun.jna.Platform;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Setting;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The CPUs that this process may use, and the pinning of threads to them. Pinning needs Linux. */
public final class Cpus {
    private static final int MAX_CPUS = 8192;
    private static final int CALLING_THREAD = 0;
    private static final int NO_SUCH_THREAD = 3;
    private static final Pattern RANGE = Pattern.compile("(\\d{1,4})(?:-(\\d{1,4}))?");
    private static final List<Integer> ALLOWED = readAllowed();

    /**
     * How many CPUs the process can keep busy. The JVM knows a container's quota, but counts only the asking thread's
     * CPUs. None has been pinned yet.
     */
    static final int QUOTA = Runtime.getRuntime().availableProcessors();

    private static volatile boolean anyPinned;

    private Cpus() {}

    /** The set that the process started with, in ascending order, whichever thread asks. */
    public static List<Integer> allowed() {
        return ALLOWED;
    }

    /** Declares an optional list of CPUs, such as {@code 2-5,8}, that must lie within {@link #allowed}. */
    public static Setting<Optional<List<Integer>>> setting(String name, String help) {
        return Setting.of(name, "a list of CPUs such as 2-5,8", "", help, text -> requireAllowed(parse(text)))
                .optional();
    }

    /**
     * Confines the calling thread, and the threads it starts from now on. Check {@code UdpOptions.pin} first.
     *
     * @throws RunFailedException if the system refuses
     */
    public static void pinThisThread(List<Integer> cpus) {
        anyPinned = true;
        pin(CALLING_THREAD, cpus);
    }

    /**
     * Confines this process's threads, native ones too, whose names start with {@code prefix}. Linux keeps the first 15
     * bytes of a name.
     *
     * @return how many there were
     */
    public static int pinThreadsNamed(String prefix, List<Integer> cpus) {
        int pinned = 0;
        try (DirectoryStream<Path> tasks = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
            for (Path task : tasks) {
                if (KernelFiles.read(task.resolve("comm")).startsWith(prefix)
                        && pin(Integer.parseInt(task.getFileName().toString()), cpus)) {
                    pinned++;
                }
            }
        } catch (IOException e) {
            throw new RunFailedException("cannot list this process's threads: " + e.getMessage(), e);
        }
        return pinned;
    }

    /** A new thread has the mask of the thread that started it. */
    public static void dropInheritedPin() {
        if (anyPinned && canPin()) {
            pin(CALLING_THREAD, ALLOWED);
        }
    }

    public static boolean canPin() {
        return Scheduler.WORKS;
    }

    /** Returns false if the thread has ended. */
    private static boolean pin(int thread, List<Integer> cpus) {
        BitSet set = new BitSet();
        requireAllowed(cpus).forEach(set::set);
        if (!canPin()) {
            throw new RunFailedException("this system cannot pin threads to CPUs; use -p pin=off");
        }
        long[] mask = set.toLongArray();
        try {
            Scheduler.sched_setaffinity(thread, new NativeLong((long) mask.length * Long.BYTES), mask);
            return true;
        } catch (LastErrorException e) {
            if (e.getErrorCode() == NO_SUCH_THREAD) {
                return false;
            }
            throw new RunFailedException(
                    "cannot pin a thread to CPUs " + text(cpus) + ": " + e.getMessage() + "; use -p pin=off", e);
        }
    }

    /** Reads the kernel's list format. The result is in the order written, without repeats. */
    public static List<Integer> parse(String text) {
        BitSet seen = new BitSet();
        List<Integer> cpus = new ArrayList<>();
        for (String part : text.split(",", -1)) {
            Matcher range = RANGE.matcher(part.strip());
            if (!range.matches()) {
                throw new IllegalArgumentException();
            }
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (last < first) {
                throw new IllegalArgumentException(range.group() + " runs backwards");
            }
            for (int cpu = seen.nextClearBit(first); cpu <= last; cpu = seen.nextClearBit(cpu)) {
                seen.set(cpu);
                cpus.add(cpu);
            }
        }
        return List.copyOf(cpus);
    }

    /** Writes the list as a user would: {@code 2-5,8}. */
    public static String text(List<Integer> cpus) {
        List<String> ranges = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= cpus.size(); end++) {
            if (end == cpus.size() || cpus.get(end) != cpus.get(end - 1) + 1) {
                ranges.add(cpus.get(start) + (end - start == 1 ? "" : "-" + cpus.get(end - 1)));
                start = end;
            }
        }
        return String.join(",", ranges);
    }

    private static List<Integer> requireAllowed(List<Integer> cpus) {
        for (int cpu : cpus) {
            if (!ALLOWED.contains(cpu)) {
                throw new IllegalArgumentException("this process may use " + text(ALLOWED) + ", not CPU " + cpu);
            }
        }
        return cpus;
    }

    /** {@code /proc/self} shows the launcher's first thread, which runs no Java code and so is never pinned. */
    private static List<Integer> readAllowed() {
        Matcher mask =
                Pattern.compile("Cpus_allowed_list:\\s*(\\S+)").matcher(KernelFiles.read(Path.of("/proc/self/status")));
        if (!mask.find()) {
            return IntStream.range(0, Runtime.getRuntime().availableProcessors())
                    .boxed()
                    .toList();
        }
        List<Integer> cpus = new ArrayList<>(parse(mask.group(1)));
        // A virtual machine's mask also covers the CPUs that could be plugged in later.
        String online = KernelFiles.read(Path.of("/sys/devices/system/cpu/online"));
        if (!online.isBlank() && parse(online).containsAll(cpus.subList(0, 1))) {
            cpus.retainAll(parse(online));
        }
        return List.copyOf(cpus);
    }

    /** A class of its own, so that JNA is loaded only by a run that pins. */
    private static final class Scheduler {
        static final boolean WORKS = link();

        private Scheduler() {}

        static native int sched_getaffinity(int thread, NativeLong maskBytes, long[] mask) throws LastErrorException;

        static native int sched_setaffinity(int thread, NativeLong maskBytes, long[] mask) throws LastErrorException;

        /** Sets the mask to what it is, since a sandbox may forbid the call. */
        private static boolean link() {
            try {
                if (!Platform.isLinux()) {
                    return false;
                }
                Native.register(Scheduler.class, Platform.C_LIBRARY_NAME);
                long[] mask = new long[MAX_CPUS / Long.SIZE];
                NativeLong maskBytes = new NativeLong(MAX_CPUS / Byte.SIZE);
                sched_getaffinity(CALLING_THREAD, maskBytes, mask);
                sched_setaffinity(CALLING_THREAD, maskBytes, mask);
                return true;
            } catch (LinkageError | LastErrorException e) {
                return false;
            }
        }
    }
}
