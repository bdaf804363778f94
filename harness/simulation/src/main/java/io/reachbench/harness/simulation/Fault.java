package io.reachbench.harness.simulation;

import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One entry of {@code sim.faults}.
 *
 * @param role as in {@code switch} or {@code server.3}
 * @param start in the measured period
 */
public record Fault(String role, Duration start, Duration length) {
    static final int MAX = 100;

    private static final Pattern ENTRY = Pattern.compile("([a-z]+(?:\\.\\d{1,4})?)\\s*@([^+]+)\\+([^+]+)");

    /** In the order of their starts. Throws {@link IllegalArgumentException}. */
    static List<Fault> parseAll(String text) {
        List<Fault> faults = Arrays.stream(text.split(",", -1))
                .filter(entry -> !entry.isBlank())
                .map(Fault::parse)
                .sorted(Comparator.comparing(Fault::start))
                .toList();
        if (faults.size() > MAX) {
            throw new IllegalArgumentException("there are " + faults.size());
        }
        Map<String, Duration> downUntil = new HashMap<>();
        for (Fault fault : faults) {
            Duration earlier = downUntil.put(fault.role, fault.end());
            if (earlier != null && earlier.compareTo(fault.start) >= 0) {
                throw new IllegalArgumentException(fault.role + " is killed while it is down");
            }
        }
        return faults;
    }

    private static Fault parse(String text) {
        Matcher entry = ENTRY.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!entry.matches()) {
            throw new IllegalArgumentException();
        }
        return new Fault(
                entry.group(1),
                SimulationSettings.duration(entry.group(2), "0", "24h"),
                SimulationSettings.duration(entry.group(3), "1us", "24h"));
    }

    Duration end() {
        return start.plus(length);
    }
}
