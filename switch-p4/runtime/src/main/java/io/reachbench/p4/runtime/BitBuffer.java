package io.reachbench.p4.runtime;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing string of bits in network order, with slack after it so that every access can be a whole word. */
final class BitBuffer {
    // Generated code uses these views too.
    static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle CHAR = MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.BIG_ENDIAN);

    private static final int SLACK = 16;

    byte[] bytes = new byte[SLACK];
    private int bits;

    byte[] bytes() {
        return bytes;
    }

    /** The length in bytes; a last partial byte is padded with zeros. */
    int length() {
        return (bits + 7) >>> 3;
    }

    void clear() {
        bits = 0;
    }

    /** Sets the length, and keeps the bytes that are there. */
    void resize(int length) {
        reserve(length);
        bits = 8 * length;
    }

    /** Reads 1 to 64 bits. */
    long get(int byteOffset, int bitOffset, int width) {
        int at = byteOffset + (bitOffset >>> 3);
        int skip = bitOffset & 7;
        long word = (long) WORD.get(bytes, at) << skip;
        if (skip + width > 64) {
            word |= (bytes[at + 8] & 0xffL) >>> (8 - skip);
        }
        return word >>> (64 - width);
    }

    /** Reads whole words, to the highest address first. */
    void getWords(int byteOffset, long[] memory, int address, int count) {
        byte[] source = bytes;
        for (int i = 0; i < count; i++) {
            memory[address + count - 1 - i] = (long) WORD.get(source, byteOffset + 8 * i);
        }
    }

    /** Overwrites whole words, from the highest address down. */
    void setWords(int byteOffset, long[] memory, int address, int count) {
        byte[] target = bytes;
        for (int i = 0; i < count; i++) {
            WORD.set(target, byteOffset + 8 * i, memory[address + count - 1 - i]);
        }
    }

    /** Appends 1 to 64 bits. */
    void put(long value, int width) {
        int at = bits >>> 3;
        int used = bits & 7;
        reserve(at);
        long word = value << (64 - width);
        if (used != 0) {
            bytes[at + 8] = (byte) (word << (8 - used));
            word = (long) bytes[at] << 56 | word >>> used;
        }
        WORD.set(bytes, at, word);
        bits += width;
    }

    /** Appends whole words, from the highest address down. */
    void putWords(long[] memory, int address, int count) {
        if ((bits & 7) != 0) {
            for (int i = count - 1; i >= 0; i--) {
                put(memory[address + i], 64);
            }
            return;
        }
        int at = bits >>> 3;
        reserve(at + 8 * count);
        setWords(at, memory, address, count);
        bits += 64 * count;
    }

    /** Pads to a whole byte, then appends bytes. */
    void putBytes(byte[] source, int from, int to) {
        int at = length();
        reserve(at + to - from);
        System.arraycopy(source, from, bytes, at, to - from);
        bits = 8 * (at + to - from);
    }

    private void reserve(int length) {
        if (length + SLACK > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * length + SLACK);
        }
    }
}
