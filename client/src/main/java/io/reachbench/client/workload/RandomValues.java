package io.reachbench.client.workload;

import io.reachbench.api.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.SplittableRandom;

/**
 * Printable values with six random bits a byte. Each is copied from a random place in a pool that is far larger than a
 * storage engine's compression block, and starts with eight fresh characters so that values differ.
 */
public final class RandomValues {
    private static final int OFFSETS = 1 << 18;
    private static final int MAX_PIECE_BYTES = 1024;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final byte[] POOL = pool();

    private RandomValues() {}

    public static void fill(Bytes value, int length, SplittableRandom random) {
        byte[] bytes = value.resize(length);
        for (int at = 0; at < length; at += MAX_PIECE_BYTES) {
            System.arraycopy(POOL, random.nextInt() & (OFFSETS - 1), bytes, at, Math.min(MAX_PIECE_BYTES, length - at));
        }
        if (length >= Long.BYTES) {
            LONGS.set(bytes, 0, printable(random.nextLong()));
        }
    }

    private static long printable(long bits) {
        return (bits & 0x3F3F3F3F_3F3F3F3FL) + 0x30303030_30303030L;
    }

    private static byte[] pool() {
        SplittableRandom random = new SplittableRandom(0);
        byte[] pool = new byte[OFFSETS + MAX_PIECE_BYTES];
        for (int at = 0; at < pool.length; at += Long.BYTES) {
            LONGS.set(pool, at, printable(random.nextLong()));
        }
        return pool;
    }
}
