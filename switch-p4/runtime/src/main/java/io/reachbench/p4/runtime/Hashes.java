package io.reachbench.p4.runtime;

/**
 * The algorithms of v1model's {@code HashAlgorithm}, with the results BMv2 gives. Generated code writes
 * the data to the state's output, and then calls one of these by name.
 */
public final class Hashes {
    private static final int CRC16_POLYNOMIAL_REFLECTED = 0xa001;
    private static final char[] CRC16_TABLE = new char[256];

    static {
        for (int i = 0; i < CRC16_TABLE.length; i++) {
            int crc = i;
            for (int bit = 0; bit < 8; bit++) {
                crc = (crc >>> 1) ^ (-(crc & 1) & CRC16_POLYNOMIAL_REFLECTED);
            }
            CRC16_TABLE[i] = (char) crc;
        }
    }

    private Hashes() {}

    public static long crc32(PipelineState state) {
        state.crc.reset();
        state.crc.update(state.output.bytes(), 0, state.output.length());
        return state.crc.getValue();
    }

    /** CRC-16/ARC. */
    public static long crc16(PipelineState state) {
        BitBuffer data = state.output;
        byte[] bytes = data.bytes();
        int crc = 0;
        for (int i = 0; i < data.length(); i++) {
            crc = (crc >>> 8) ^ CRC16_TABLE[(crc ^ bytes[i]) & 0xff];
        }
        return crc;
    }

    /** The Internet checksum of RFC 1071. */
    public static long csum16(PipelineState state) {
        BitBuffer data = state.output;
        long sum = 0;
        for (int at = 0; at < data.length(); at += 8) {
            long word = paddedWord(data, at);
            sum += (word >>> 32) + (word & 0xffffffffL);
        }
        while (sum > 0xffff) {
            sum = (sum >>> 16) + (sum & 0xffff);
        }
        return sum ^ 0xffff;
    }

    public static long xor16(PipelineState state) {
        BitBuffer data = state.output;
        long sum = 0;
        for (int at = 0; at < data.length(); at += 8) {
            sum ^= paddedWord(data, at);
        }
        sum ^= sum >>> 32;
        return (sum ^ (sum >>> 16)) & 0xffff;
    }

    /** The first eight bytes. */
    public static long identity(PipelineState state) {
        BitBuffer data = state.output;
        return data.length() == 0 ? 0 : data.get(0, 0, 8 * Math.min(8, data.length()));
    }

    private static long paddedWord(BitBuffer data, int at) {
        return data.get(at, 0, 64) & (-1L << (64 - 8 * Math.min(8, data.length() - at)));
    }
}
