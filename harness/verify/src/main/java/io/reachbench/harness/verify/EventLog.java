package io.reachbench.harness.verify;

import io.reachbench.harness.verify.Access.Effect;
import io.reachbench.net.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Gives each event of a history its position and time, and prints the stretch that led to a failure. */
final class EventLog {
    /** Positions are this far apart, which leaves an instant between any two events. */
    private static final int STEP = 2;

    private static final int ACCESSES_SHOWN = 12;
    private static final int NOTES_SHOWN = 8;

    private record Line(long position, String text) {}

    private final Clock clock;
    private final List<Line> notes = new ArrayList<>();
    private long[] nanos = new long[256];
    private int events = 1;

    EventLog(Clock clock) {
        this.clock = clock;
    }

    long next() {
        if (events == nanos.length) {
            nanos = Arrays.copyOf(nanos, 2 * events);
        }
        nanos[events] = clock.nanos();
        return (long) STEP * events++;
    }

    void note(String event) {
        notes.add(new Line(next(), event));
    }

    String recentNotes() {
        return print(last(noteLines(0, Access.OPEN), NOTES_SHOWN));
    }

    /** The last accesses that began before {@code impossible} ended, and the notes among them. */
    String excerpt(List<Access> accesses, Access impossible) {
        List<Access> before = new ArrayList<>(accesses);
        before.remove(impossible);
        // Scans begin long before they are sent, and would only confuse.
        before.removeIf(access ->
                access.begin() > impossible.end() || (access.effect() == Effect.READ && access.end() == Access.OPEN));
        before.sort(Comparator.comparingLong(Access::begin));
        List<Line> lines = new ArrayList<>();
        last(before, ACCESSES_SHOWN).forEach(access -> lines.add(line(access, "")));
        lines.add(line(impossible, "   <-- impossible"));
        lines.addAll(last(noteLines(lines.get(0).position(), impossible.end()), NOTES_SHOWN));
        lines.sort(Comparator.comparingLong(Line::position));
        return String.format(Locale.ROOT, "%12s %12s%n", "began (ms)", "ended (ms)") + print(lines);
    }

    private List<Line> noteLines(long from, long to) {
        return notes.stream()
                .filter(note -> note.position() >= from && note.position() <= to)
                .map(note -> new Line(note.position(), row(note.position(), "", "* " + note.text())))
                .toList();
    }

    private Line line(Access access, String mark) {
        String end =
                access.end() != Access.OPEN ? millis(access.end()) : access.effect() == Effect.READ ? "" : "unknown";
        return new Line(
                access.begin(),
                row(access.begin(), end, access.label() + " " + Values.describe(access.state()) + mark));
    }

    private String row(long begin, String end, String text) {
        return String.format(Locale.ROOT, "%12s %12s  %s", millis(begin), end, text);
    }

    private String millis(long position) {
        return String.format(Locale.ROOT, "%.3f", (double) nanos[(int) (position / STEP)] / 1e6);
    }

    private static String print(List<Line> lines) {
        return lines.stream().map(Line::text).collect(Collectors.joining(System.lineSeparator()));
    }

    private static <T> List<T> last(List<T> items, int count) {
        return items.subList(Math.max(0, items.size() - count), items.size());
    }
}
