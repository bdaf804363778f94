package io.reachbench.harness.results;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One place in a sweep. A comparison has a single point, with no values.
 *
 * @param values of the varied names, in their order
 */
public record Point(@JsonValue Map<String, String> values) {
    /** The name under which a listed point's own text is varied. */
    public static final String LABEL = "label";

    public static final Point ONLY = new Point(Map.of());

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Point {}

    public String label() {
        return values.entrySet().stream()
                .map(value -> (value.getKey().equals(LABEL) ? "" : value.getKey() + "=") + value.getValue())
                .collect(Collectors.joining(" "));
    }
}
