package io.reachbench.api;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A byte string that is refilled in place, so that handling an operation allocates nothing. Not thread-safe. */
public final class Bytes {
    private byte[] array = new byte[32];
    private int length;

    /** A new string holding {@code text} as UTF-8. */
    public static Bytes of(String text) {
        return new Bytes().set(text.getBytes(StandardCharsets.UTF_8));
    }

    /** The backing array. The content is its first {@link #length} bytes, and growing the string may replace it. */
    public byte[] array() {
        return array;
    }

    public int length() {
        return length;
    }

    /** Changes the length, keeping the content that fits, and returns the backing array for the caller to fill. */
    public byte[] resize(int newLength) {
        if (newLength > array.length) {
            array = Arrays.copyOf(array, Math.max(newLength, array.length + array.length / 2));
        }
        length = newLength;
        return array;
    }

    public Bytes clear() {
        length = 0;
        return this;
    }

    public Bytes set(byte[] source) {
        return set(source, 0, source.length);
    }

    public Bytes set(Bytes source) {
        return set(source.array, 0, source.length);
    }

    public Bytes set(byte[] source, int offset, int count) {
        return clear().append(source, offset, count);
    }

    public Bytes append(Bytes source) {
        return append(source.array, 0, source.length);
    }

    public Bytes append(byte[] source, int offset, int count) {
        int at = length;
        System.arraycopy(source, offset, resize(at + count), at, count);
        return this;
    }

    public Bytes append(byte value) {
        int at = length;
        resize(at + 1)[at] = value;
        return this;
    }

    /** Orders by unsigned bytes, as every engine orders its keys. */
    public int compare(Bytes other) {
        return Arrays.compareUnsigned(array, 0, length, other.array, 0, other.length);
    }

    public byte[] toArray() {
        return Arrays.copyOf(array, length);
    }

    /** The content decoded as UTF-8. */
    @Override
    public String toString() {
        return new String(array, 0, length, StandardCharsets.UTF_8);
    }
}
