package io.reachbench.text;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the rate of a link or port. */
public final class BitRates {
    public static final String ACCEPTS = "bits a second from 1Mbps to 100Tbps, such as 40Gbps";

    private static final Pattern RATE =
            Pattern.compile("(\\d{1,12}(?:\\.\\d{1,9})?)\\s*((?i)[kmgt])(?:b(?:ps|/s|it|it/s)?)?");

    private BitRates() {}

    /** In bits a second. Throws {@link IllegalArgumentException}. */
    public static double parse(String text) {
        Matcher parts = RATE.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(text.contains("B") ? "a capital B could mean bytes" : null);
        }
        double bits = Double.parseDouble(parts.group(1))
                * Math.pow(1000, 1 + "kmgt".indexOf(parts.group(2).toLowerCase(Locale.ROOT)));
        if (bits < 1e6 || bits > 1e14) {
            throw new IllegalArgumentException();
        }
        return bits;
    }
}
