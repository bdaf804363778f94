package io.reachbench.server.engine.xindex;

import io.reachbench.api.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.SplittableRandom;

/** Kinds of keys, as Latin-1 text, which sorts as its bytes do. Different numbers give different keys. */
enum KeyShape {
    SEQUENTIAL,
    CLUSTERED,
    YCSB;

    String key(int number) {
        return switch (this) {
            case SEQUENTIAL -> "user" + Long.toString(1_000_000_000L + number).substring(1);
            case CLUSTERED -> {
                // Clusters of very different sizes, far apart, over all byte values.
                int cluster = Integer.numberOfTrailingZeros(number + 1) * 3 + number % 3;
                yield "" + (char) (2 + cluster * 37 % 254) + (char) cluster + "\0\0\0" + binary(number);
            }
            case YCSB -> "user" + (new SplittableRandom(number).nextLong() & Long.MAX_VALUE);
        };
    }

    /** As a server's engine sees them: some are the server's own, and some are of another table. */
    String keyOrOutlier(int number) {
        return switch (number % 31) {
            case 0 -> "\0L" + binary(number);
            case 1, 2 -> "\1orders\0" + key(number);
            default -> key(number);
        };
    }

    private static String binary(int number) {
        return "" + (char) (number >>> 16) + (char) (number >>> 8 & 0xff) + (char) (number & 0xff);
    }

    static Bytes bytes(String text) {
        return new Bytes().set(text.getBytes(StandardCharsets.ISO_8859_1));
    }

    static String text(Bytes bytes) {
        return new String(bytes.array(), 0, bytes.length(), StandardCharsets.ISO_8859_1);
    }
}
