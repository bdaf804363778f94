package io.reachbench.p4.runtime;

/** A CRC of 16 or 32 bits with any parameters, which the JDK does not have. */
public final class Crc {
    /** CRC-16/ARC. */
    static final Crc CRC16 = new Crc(16, new Parameters(0x8005, 0, 0, true, true));

    static final Crc CRC32 = new Crc(32, new Parameters(0x04c11db7, 0xffffffffL, 0xffffffffL, true, true));

    private final int width;
    private final Parameters parameters;
    /** Remainders are kept in the top bits of an int, whatever the width. */
    private final int[] remainders = new int[256];

    public record Parameters(long polynomial, long initial, long finalXor, boolean reflectIn, boolean reflectOut) {}

    Crc(int width, Parameters parameters) {
        if ((parameters.polynomial() | parameters.initial() | parameters.finalXor()) >>> width != 0) {
            throw new IllegalArgumentException("a parameter does not fit the CRC's " + width + " bits");
        }
        this.width = width;
        this.parameters = parameters;
        int polynomial = (int) parameters.polynomial() << (32 - width);
        for (int i = 0; i < remainders.length; i++) {
            int remainder = i << 24;
            for (int bit = 0; bit < 8; bit++) {
                remainder = (remainder << 1) ^ ((remainder >> 31) & polynomial);
            }
            remainders[i] = remainder;
        }
    }

    long of(BitBuffer data) {
        byte[] bytes = data.bytes();
        int remainder = (int) parameters.initial() << (32 - width);
        for (int i = 0; i < data.length(); i++) {
            int next = parameters.reflectIn() ? Integer.reverse(bytes[i]) : bytes[i] << 24;
            remainder = (remainder << 8) ^ remainders[(remainder ^ next) >>> 24];
        }
        int result = parameters.reflectOut() ? Integer.reverse(remainder) : remainder >>> (32 - width);
        return Integer.toUnsignedLong(result) ^ parameters.finalXor();
    }
}
