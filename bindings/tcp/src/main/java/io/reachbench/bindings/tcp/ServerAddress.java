package io.reachbench.bindings.tcp;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host's name or address, and a port. */
public record ServerAddress(String host, int port) {
    public static final int MAX_PORT = 65_535;

    private static final Pattern FORM = Pattern.compile("(?:\\[([^\\s\\]]+)]|([^\\s:/@\\[\\]]+))(?::(\\d{1,5}))?");

    /** Takes {@code HOST} or {@code HOST:PORT}, with an IPv6 address in brackets. Throws {@link IllegalArgumentException}. */
    public static ServerAddress parse(String text, int defaultPort) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + text + "' is neither HOST nor HOST:PORT");
        }
        int port = parts.group(3) == null ? defaultPort : Integer.parseInt(parts.group(3));
        if (port < 1 || port > MAX_PORT) {
            throw new IllegalArgumentException("there is no port " + port);
        }
        return new ServerAddress(Objects.requireNonNullElse(parts.group(1), parts.group(2)), port);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
