package io.reachbench.api;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads values as people write them. Each refusal is an {@link IllegalArgumentException}, with a hint if one helps. */
final class Literals {
    private static final int MAX_CHARS = 64;
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+(_\\d+)*\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?");
    private static final Pattern WITH_UNIT = Pattern.compile("(.*?[\\d.])\\s*([a-z]*)");
    private static final Map<String, Long> NANOS =
            Map.of("us", 1_000L, "ms", 1_000_000L, "s", 1_000_000_000L, "m", 60_000_000_000L, "h", 3_600_000_000_000L);

    private Literals() {}

    static long whole(String text, long min, long max) {
        return wholeIn(number(text), min, max);
    }

    static double decimal(String text, double min, double max) {
        double value = number(text).doubleValue();
        require(value >= min && value <= max);
        return value;
    }

    static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "on", "yes" -> true;
            case "false", "off", "no" -> false;
            default -> throw new IllegalArgumentException();
        };
    }

    static Path path(String text) {
        require(!text.isEmpty());
        return Path.of(text);
    }

    static Duration duration(String text, String min, String max) {
        return Duration.ofNanos(
                wholeIn(nanos(text), nanos(min).longValue(), nanos(max).longValue()));
    }

    static long size(String text, String min, String max) {
        return wholeIn(bytes(text), bytes(min).longValue(), bytes(max).longValue());
    }

    static String range(long min, long max) {
        if (max != Long.MAX_VALUE) {
            return "from " + min + " to " + max;
        }
        return min == Long.MIN_VALUE ? "" : "of at least " + min;
    }

    static String plain(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    private static BigDecimal nanos(String text) {
        Matcher parts = withUnit(text);
        BigDecimal amount = number(parts.group(1));
        if (amount.signum() == 0 && parts.group(2).isEmpty()) {
            return amount;
        }
        long unit = NANOS.getOrDefault(parts.group(2), 0L);
        require(unit != 0);
        return amount.multiply(BigDecimal.valueOf(unit));
    }

    private static BigDecimal bytes(String text) {
        Matcher parts = withUnit(text);
        String unit = parts.group(2);
        require(unit.matches("b?|[kmgt](i?b)?"));
        int power = unit.isEmpty() ? 0 : "bkmgt".indexOf(unit.charAt(0));
        return number(parts.group(1)).multiply(BigDecimal.valueOf(1L << (10 * power)));
    }

    private static Matcher withUnit(String text) {
        require(text.length() <= MAX_CHARS);
        Matcher parts = WITH_UNIT.matcher(text.toLowerCase(Locale.ROOT));
        require(parts.matches());
        return parts;
    }

    private static BigDecimal number(String text) {
        if (text.length() <= MAX_CHARS && text.matches("[+-]?[\\d.]+(,[\\d.]+)+")) {
            throw new IllegalArgumentException("a comma could mark decimals or thousands, so write 0.5, 1000 or 1_000");
        }
        require(text.length() <= MAX_CHARS && NUMBER.matcher(text).matches());
        return new BigDecimal(text.replace("_", ""));
    }

    private static long wholeIn(BigDecimal value, long min, long max) {
        require(value.compareTo(BigDecimal.valueOf(min)) >= 0
                && value.stripTrailingZeros().scale() <= 0);
        if (value.compareTo(BigDecimal.valueOf(max)) > 0) {
            throw new IllegalArgumentException("it is too large");
        }
        return value.longValueExact();
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new IllegalArgumentException();
        }
    }
}
