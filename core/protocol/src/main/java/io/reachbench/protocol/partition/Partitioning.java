package io.reachbench.protocol.partition;

import io.reachbench.api.Setting;
import io.reachbench.protocol.Blob;
import java.util.Arrays;

/**
 * Gives each key an unsigned 64-bit token. A hash token is half the key's digest. A range token is the eight bytes
 * after the {@code prefix} that the data's keys share, so tokens keep key order.
 */
public record Partitioning(Scheme scheme, int servers, Blob prefix) {
    /** How keys are spread. */
    public enum Scheme {
        HASH,
        RANGE
    }

    public static final int MAX_SERVERS = 1024;

    /** The highest token. */
    public static final long LAST_TOKEN = -1L;

    public static final Setting<Scheme> SCHEME = Setting.choice(
            "partition",
            Scheme.HASH,
            "How keys are spread over the servers. range cuts the first workload's keys into equal shares.");

    public Partitioning {
        if (servers < 1 || servers > MAX_SERVERS) {
            throw new IllegalArgumentException(servers + " servers");
        }
    }

    public long token(byte[] key, int length, long digestHigh) {
        return scheme == Scheme.HASH ? digestHigh : rangeToken(key, length);
    }

    /** The first token of one of {@link #servers} equal shares of all tokens, which is what a hash partition owns. */
    public long equalShare(int server) {
        return Long.divideUnsigned(LAST_TOKEN, servers) * server;
    }

    long rangeToken(byte[] key, int length) {
        int skip = prefix.length();
        int order = Arrays.compareUnsigned(key, 0, Math.min(length, skip), prefix.array(), 0, skip);
        if (order != 0) {
            return order < 0 ? 0 : LAST_TOKEN;
        }
        long token = 0;
        for (int i = skip; i < skip + Long.BYTES; i++) {
            token = token << 8 | (i < length ? Byte.toUnsignedInt(key[i]) : 0);
        }
        return token;
    }
}
