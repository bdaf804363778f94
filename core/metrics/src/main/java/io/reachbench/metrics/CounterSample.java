package io.reachbench.metrics;

import io.reachbench.api.Role;
import io.reachbench.api.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The counters of every role and session at one moment, or their growth between two. */
public record CounterSample(List<Part> roles, List<Part> sessions) {
    /** One role's or session's counters. */
    public record Part(String kind, int index, SortedMap<String, Long> counters) {
        /** The counter's value, or 0 if there is no such counter. */
        public long get(String name) {
            return counters.getOrDefault(name, 0L);
        }

        public long get(Metric metric) {
            return metric.in(counters);
        }

        private Part minus(Part earlier) {
            SortedMap<String, Long> growth = new TreeMap<>(counters);
            growth.replaceAll((name, value) -> Metrics.isRegister(name) ? value : value - earlier.get(name));
            return new Part(kind, index, growth);
        }
    }

    public static CounterSample take(List<Role> roles, List<Session> sessions) {
        List<Part> ofRoles = roles.stream()
                .map(role -> new Part(role.kind(), role.index(), new TreeMap<>(role.counters())))
                .toList();
        List<Part> ofSessions = new ArrayList<>();
        for (Session session : sessions) {
            ofSessions.add(new Part("session", ofSessions.size(), new TreeMap<>(session.counters())));
        }
        return new CounterSample(ofRoles, ofSessions);
    }

    /** The growth since an earlier sample of the same roles and sessions. */
    public CounterSample minus(CounterSample earlier) {
        return new CounterSample(minus(roles, earlier.roles), minus(sessions, earlier.sessions));
    }

    /** The servers, in partition order. */
    public List<Part> servers() {
        return roles.stream().filter(role -> role.kind().equals(Role.SERVER)).toList();
    }

    /** Each session counter, summed over the sessions. */
    public Map<String, Long> sessionTotals() {
        Map<String, Long> totals = new TreeMap<>();
        sessions.forEach(session -> session.counters().forEach((name, value) -> totals.merge(name, value, Long::sum)));
        return totals;
    }

    private static List<Part> minus(List<Part> later, List<Part> earlier) {
        return IntStream.range(0, later.size())
                .mapToObj(i -> later.get(i).minus(earlier.get(i)))
                .toList();
    }
}
