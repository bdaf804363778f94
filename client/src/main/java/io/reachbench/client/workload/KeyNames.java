package io.reachbench.client.workload;

import io.reachbench.api.Bytes;
import io.reachbench.client.workload.WorkloadSettings.InsertOrder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Turns a record's number into its key. Hashed and ordered keys are YCSB's. */
final class KeyNames {
    private static final int STRIPES = 65_536;
    private static final long STRIPE_WEIGHT = 100_000_000_000_000L;
    private static final int STRIPED_DIGITS = 19;
    private static final int MAX_SAMPLE = 4 * STRIPES;
    private static final byte[] PREFIX = {'u', 's', 'e', 'r'};
    private static final long PREFIX_BITS = 'u' | 's' << 8 | 'e' << 16 | 'r' << 24;
    private static final long ZEROS = 0x30303030_30303030L;
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Eight characters of six bits tell 2^48 records apart. */
    static final int SHORTEST_SIZED = 8;

    static final long MAX_SIZED_RECORDS = 1L << 47;
    /** In the order of their bytes. */
    private static final String SIZED_DIGITS = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";

    private final byte[] space;
    private final @Nullable Lengths lengths;
    private final InsertOrder order;
    private final int minDigits;

    KeyNames(InsertOrder order, int zeroPadding) {
        this(order, zeroPadding, "", null);
    }

    /** @param space starts each key. If there are {@code lengths}, it counts towards them, and the keys are not YCSB's */
    KeyNames(InsertOrder order, int zeroPadding, String space, @Nullable Lengths lengths) {
        this.space = space.getBytes(StandardCharsets.US_ASCII);
        this.lengths = lengths;
        this.order = order;
        this.minDigits = order == InsertOrder.STRIPED ? STRIPED_DIGITS : Math.max(1, zeroPadding);
    }

    /** The absolute FNV-1a-64 of the number's eight little-endian bytes. */
    static long hash(long number) {
        long hash = 0xCBF29CE484222325L;
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            hash = (hash ^ ((number >>> shift) & 0xFF)) * 0x100000001B3L;
        }
        return Math.abs(hash) & Long.MAX_VALUE;
    }

    void write(long record, Bytes key) {
        format(numberOf(record), key);
    }

    /** The number that the record's key spells. */
    long numberOf(long record) {
        if (lengths != null) {
            return order == InsertOrder.ORDERED ? record : shuffled(record);
        } else if (order == InsertOrder.HASHED) {
            return hash(record);
        }
        return order == InsertOrder.ORDERED ? record : record % STRIPES * STRIPE_WEIGHT + record / STRIPES;
    }

    /** One to one, within 48 bits. */
    private static long shuffled(long record) {
        long mixed = ((record + 1) * 0x9E3779B97F4BL) & 0xffffffffffffL;
        return mixed ^ (mixed >>> 24);
    }

    void format(long number, Bytes key) {
        if (lengths != null) {
            formatSized(number, lengths, key);
        } else {
            formatAsYcsb(number, key);
        }
        if (space.length > 0) {
            int length = key.length();
            byte[] text = key.resize(space.length + length);
            System.arraycopy(text, 0, text, space.length, length);
            System.arraycopy(space, 0, text, 0, space.length);
        }
    }

    /** One record always gets the same length. */
    private void formatSized(long number, Lengths sizes, Bytes key) {
        int length =
                (sizes.min() == sizes.max() ? sizes.min() : sizes.next(new SplittableRandom(number))) - space.length;
        byte[] text = key.resize(length);
        for (int i = 0; i < SHORTEST_SIZED; i++) {
            text[i] = (byte) SIZED_DIGITS.charAt((int) (number >>> (6 * (SHORTEST_SIZED - 1 - i))) & 63);
        }
        Arrays.fill(text, SHORTEST_SIZED, length, (byte) '.');
    }

    private void formatAsYcsb(long number, Bytes key) {
        int digits = Math.max(minDigits, digitCount(number));
        long upper = number / 100_000_000;
        long top = upper / 100_000_000;
        long low = eightDigits(number - upper * 100_000_000);
        long middle = eightDigits(upper - top * 100_000_000);
        long high = eightDigits(top);
        byte[] text = key.resize(PREFIX.length + digits);
        if (digits > 16 && digits <= 20) {
            // Nearly every hashed key. Three stores, of which the later overwrite what the first has too much.
            LONGS.set(text, 0, PREFIX_BITS | (high >>> (8 * (24 - digits))) << 32);
            LONGS.set(text, PREFIX.length + digits - 16, middle);
            LONGS.set(text, PREFIX.length + digits - 8, low);
            return;
        }
        System.arraycopy(PREFIX, 0, text, 0, PREFIX.length);
        for (int place = 0; place < digits; place++) {
            long group = place < 8 ? low : place < 16 ? middle : place < 24 ? high : ZEROS;
            text[PREFIX.length + digits - 1 - place] = (byte) (group >>> (8 * (7 - place % 8)));
        }
    }

    byte[] of(long record) {
        Bytes key = new Bytes();
        write(record, key);
        return key.toArray();
    }

    /** Keys spread evenly over the key order. The first records are such a sample unless the keys are ordered. */
    List<byte[]> sample(long records, double shareOfMost) {
        long size = Math.min(records, (long) Math.ceil(MAX_SAMPLE * shareOfMost));
        double stride = order == InsertOrder.ORDERED ? (double) records / size : 1;
        return LongStream.range(0, size).mapToObj(i -> of((long) (i * stride))).toList();
    }

    private static int digitCount(long number) {
        // 1233 / 4096 is just under log10(2), so the estimate is right or one short.
        int estimate = ((Long.SIZE - Long.numberOfLeadingZeros(number)) * 1233) >>> 12;
        return number >= POWERS_OF_TEN[estimate] ? estimate + 1 : estimate;
    }

    /** Splits into fours, twos and single digits within one register, dividing by multiplying with reciprocals. */
    private static long eightDigits(long number) {
        long fours = (number / 10_000) | ((number % 10_000) << 32);
        long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F_0000007FL;
        long twos = hundreds | ((fours - hundreds * 100) << 16);
        long tens = ((twos * 103) >>> 10) & 0x000F_000F_000F_000FL;
        return tens | ((twos - tens * 10) << 8) | ZEROS;
    }
}
