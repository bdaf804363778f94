package io.reachbench.log;

import io.reachbench.text.Secrets;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/**
 * The log of a role's process. While one is open, it takes what SLF4J is given: our own lines from INFO up, and the
 * warnings and errors of libraries such as Ratis. In any other process, nothing is logged.
 *
 * <p>A library may warn of each retry to a dead peer. So only the 1st, 2nd, 4th, 8th... of a run of like messages is
 * written, only an error has a stack trace, and libraries may write a fixed amount in all.
 */
public final class RoleLog implements AutoCloseable {
    static final int MAX_LIBRARY_CHARS = 16 << 20;
    private static final int MAX_ENTRY_CHARS = 4096;
    private static final int MAX_RUNS = 1024;
    private static final int MAX_CAUSES = 8;

    /** A message that has not been seen for this long begins a new run. */
    private static final Duration RUN_GAP = Duration.ofMinutes(1);

    /** Messages are alike if they differ only in numbers, such as log indexes. The number in {@code replica-1} still counts. */
    private static final Pattern NUMBER = Pattern.compile("(?<![A-Za-z]-|\\d)\\d+");

    private static volatile @Nullable RoleLog current;

    private record Repeats(long count, Instant last) {}

    private final Consumer<String> out;
    private final Secrets secrets;
    private final InstantSource clock;
    private final Map<Integer, Repeats> runs = new HashMap<>();
    private long libraryChars;
    private boolean closed;

    RoleLog(Consumer<String> out, Secrets secrets, InstantSource clock) {
        this.out = out;
        this.secrets = secrets;
        this.clock = clock;
    }

    /** Sends each entry to {@code out}, with these secrets masked, until it is closed. */
    public static RoleLog open(Consumer<String> out, Secrets secrets) {
        RoleLog log = new RoleLog(out, secrets, InstantSource.system());
        current = log;
        return log;
    }

    static @Nullable RoleLog current() {
        return current;
    }

    static boolean isOurs(String logger) {
        return logger.startsWith("io.reachbench.");
    }

    /** Nothing is written after this, so that the error that ends a process is the last line of its log. */
    @Override
    public synchronized void close() {
        closed = true;
        current = null;
    }

    synchronized void write(String logger, Level level, String message, @Nullable Throwable thrown) {
        boolean ours = isOurs(logger);
        if (closed || (!ours && libraryChars > MAX_LIBRARY_CHARS)) {
            return;
        }
        Instant now = clock.instant();
        long count = ours ? 1 : countRepeat(logger + message, now);
        if (Long.bitCount(count) != 1) {
            return;
        }
        String source = level == Level.INFO
                ? ""
                : level + " " + logger.substring(logger.lastIndexOf('.') + 1)
                        + (count > 1 ? " (" + count + " times)" : "") + ": ";
        String text = secrets.maskMessage(source + message + describe(thrown, level == Level.ERROR && count == 1));
        String entry = now.truncatedTo(ChronoUnit.MILLIS) + " "
                + text.substring(0, Math.min(text.length(), MAX_ENTRY_CHARS))
                        .stripTrailing()
                        .replace("\n", "\n\t");
        libraryChars += ours ? 0 : entry.length();
        out.accept(
                !ours && libraryChars > MAX_LIBRARY_CHARS
                        ? entry + "\n\tLibraries have logged too much. The rest is dropped."
                        : entry);
    }

    private long countRepeat(String message, Instant now) {
        if (runs.size() >= MAX_RUNS) {
            runs.clear();
        }
        int key = NUMBER.matcher(message).replaceAll("").hashCode();
        Repeats before = runs.get(key);
        long count = before == null || before.last().plus(RUN_GAP).isBefore(now) ? 1 : before.count() + 1;
        runs.put(key, new Repeats(count, now));
        return count;
    }

    /** The causes come before the frames, since a long entry is cut. */
    private static String describe(@Nullable Throwable thrown, boolean withFrames) {
        if (thrown == null) {
            return "";
        }
        List<Throwable> causes = Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .toList();
        StringBuilder text = new StringBuilder();
        causes.forEach(cause -> text.append(": ").append(cause));
        if (withFrames) {
            Stream.of(causes.get(causes.size() - 1).getStackTrace())
                    .forEach(frame -> text.append("\nat ").append(frame));
        }
        return text.toString();
    }
}
