package io.reachbench.harness.series;

import io.reachbench.harness.results.RunSeries;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.Metric;
import io.reachbench.metrics.Metrics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gives each counter of a run a place in a row of numbers, so that a sample takes eight bytes a counter. */
final class Columns {
    private record Owner(String kind, int index) {}

    private final Map<Owner, Map<String, Integer>> ofRoles = new LinkedHashMap<>();
    private final Map<String, Integer> ofClients = new TreeMap<>();
    private int width;

    int width() {
        return width;
    }

    /** A counter that first appears in this sample makes the row longer than the earlier ones. */
    long[] row(CounterSample sample) {
        Map<String, Long> clients = sample.sessionTotals();
        place(ofClients, clients);
        sample.roles().forEach(role -> place(placesOf(role), role.counters()));
        long[] row = new long[width];
        fill(row, ofClients, clients);
        sample.roles().forEach(role -> fill(row, placesOf(role), role.counters()));
        return row;
    }

    /** The growth from each row to the next. */
    Map<String, List<Long>> clients(List<long[]> rows) {
        return growth(ofClients, rows);
    }

    List<RunSeries.OfRole> roles(List<long[]> rows) {
        List<RunSeries.OfRole> roles = new ArrayList<>();
        ofRoles.forEach(
                (owner, places) -> roles.add(new RunSeries.OfRole(owner.kind(), owner.index(), growth(places, rows))));
        return roles;
    }

    /** A counter's value, summed over the roles. */
    long total(Metric counter, long[] row) {
        return ofRoles.values().stream()
                .mapToLong(places -> at(row, places.getOrDefault(counter.name(), row.length)))
                .sum();
    }

    private Map<String, Integer> placesOf(CounterSample.Part role) {
        return ofRoles.computeIfAbsent(new Owner(role.kind(), role.index()), owner -> new TreeMap<>());
    }

    private void place(Map<String, Integer> places, Map<String, Long> counters) {
        counters.keySet().forEach(name -> places.computeIfAbsent(name, unplaced -> width++));
    }

    private static void fill(long[] row, Map<String, Integer> places, Map<String, Long> counters) {
        places.forEach((name, place) -> row[place] = counters.getOrDefault(name, 0L));
    }

    private static Map<String, List<Long>> growth(Map<String, Integer> places, List<long[]> rows) {
        Map<String, List<Long>> moved = new TreeMap<>();
        places.forEach((name, place) -> {
            List<Long> steps = new ArrayList<>(rows.size());
            for (int i = 1; i < rows.size(); i++) {
                steps.add(at(rows.get(i), place) - (Metrics.isRegister(name) ? 0 : at(rows.get(i - 1), place)));
            }
            if (steps.stream().anyMatch(step -> step != 0)) {
                moved.put(name, steps);
            }
        });
        return moved;
    }

    private static long at(long[] row, int place) {
        return place < row.length ? row[place] : 0;
    }
}
