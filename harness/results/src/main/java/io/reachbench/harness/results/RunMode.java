package io.reachbench.harness.results;

import com.fasterxml.jackson.annotation.JsonValue;
import io.reachbench.api.BadInputException;
import java.util.Arrays;
import java.util.Locale;

/** What limits a run's servers. */
public enum RunMode {
    /** Only the machine. */
    UNCAPPED,
    /** {@code server.rate}, which emulates servers that each have a machine of their own. */
    CAPPED,
    /** Their own speed, with only two of them at work at a time. */
    ROTATION,
    /** Their own speed, each on a core of its own in virtual time. */
    SIMULATED;

    /** Throws {@link BadInputException} if there is no such mode. */
    public static RunMode parse(String text) {
        return Arrays.stream(values())
                .filter(mode -> mode.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "there is no mode named '" + text + "'. The modes are: simulated, uncapped, capped, rotation"));
    }

    @Override
    @JsonValue
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
