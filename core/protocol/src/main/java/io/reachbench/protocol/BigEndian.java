package io.reachbench.protocol;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Numbers in network byte order inside a byte array. */
public final class BigEndian {
    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private BigEndian() {}

    public static int getU16(byte[] array, int at) {
        return Short.toUnsignedInt((short) SHORT.get(array, at));
    }

    public static void putU16(byte[] array, int at, int value) {
        SHORT.set(array, at, (short) value);
    }

    public static int getInt(byte[] array, int at) {
        return (int) INT.get(array, at);
    }

    public static void putInt(byte[] array, int at, int value) {
        INT.set(array, at, value);
    }

    public static long getLong(byte[] array, int at) {
        return (long) LONG.get(array, at);
    }

    public static void putLong(byte[] array, int at, long value) {
        LONG.set(array, at, value);
    }
}
