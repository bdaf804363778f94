package io.reachbench.protocol.partition;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;

/**
 * The 128 bits that stand for a key in the switch's table: XXH3 under two seeds. That is wide enough to treat as
 * identity. The high half decides where hash partitioning stores a key, so it can never change.
 */
public final class KeyDigest {
    private static final Hasher64 HIGH = Hashing.xxh3_64(0);
    private static final Hasher64 LOW = Hashing.xxh3_64(0x9E3779B97F4A7C15L);

    private KeyDigest() {}

    public static long high(byte[] key, int length) {
        return HIGH.hashBytesToLong(key, 0, length);
    }

    public static long low(byte[] key, int length) {
        return LOW.hashBytesToLong(key, 0, length);
    }
}
