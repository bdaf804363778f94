package io.reachbench.protocol;

import io.reachbench.api.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** An immutable byte string, ordered as keys are. */
public final class Blob implements Comparable<Blob> {
    public static final Blob EMPTY = new Blob(new byte[0]);

    private final byte[] bytes;

    private Blob(byte[] bytes) {
        this.bytes = bytes;
    }

    public static Blob of(byte[] bytes) {
        return of(bytes, 0, bytes.length);
    }

    public static Blob of(Bytes bytes) {
        return new Blob(bytes.toArray());
    }

    public static Blob of(byte[] bytes, int offset, int length) {
        return new Blob(Arrays.copyOfRange(bytes, offset, offset + length));
    }

    /** The bytes themselves, which must not be changed. */
    public byte[] array() {
        return bytes;
    }

    public int length() {
        return bytes.length;
    }

    @Override
    public int compareTo(Blob other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Blob blob && Arrays.equals(bytes, blob.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
