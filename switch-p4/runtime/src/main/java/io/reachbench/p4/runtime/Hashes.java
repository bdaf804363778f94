package io.reachbench.p4.runtime;

/**
 * The algorithms of v1model's {@code HashAlgorithm}, with the results BMv2 gives. Generated code writes
 * the data to the state's hash input, and then calls one of these by name.
 */
public final class Hashes {

    private Hashes() {}

    public static long crc32(PipelineState state) {
        BitBuffer data = state.hashInput();
        state.crc.reset();
        state.crc.update(data.bytes(), 0, data.length());
        return state.crc.getValue();
    }

    public static long crc16(PipelineState state) {
        return Crc.CRC16.of(state.hashInput());
    }

    public static long customCrc(PipelineState state, int number) {
        return state.customCrcs[number].of(state.hashInput());
    }

    /** The Internet checksum of RFC 1071. */
    public static long csum16(PipelineState state) {
        BitBuffer data = state.hashInput();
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
        BitBuffer data = state.hashInput();
        long sum = 0;
        for (int at = 0; at < data.length(); at += 8) {
            sum ^= paddedWord(data, at);
        }
        sum ^= sum >>> 32;
        return (sum ^ (sum >>> 16)) & 0xffff;
    }

    /** The first eight bytes. */
    public static long identity(PipelineState state) {
        BitBuffer data = state.hashInput();
        return data.length() == 0 ? 0 : data.get(0, 0, 8 * Math.min(8, data.length()));
    }

    private static long paddedWord(BitBuffer data, int at) {
        return data.get(at, 0, 64) & (-1L << (64 - 8 * Math.min(8, data.length() - at)));
    }
}
