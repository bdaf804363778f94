package io.reachbench.bindings.redis;

import io.reachbench.api.Bytes;
import io.reachbench.bindings.tcp.ServerAddress;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Which server holds each of Redis Cluster's hash slots. A lone server holds them all. */
final class RedisSlots {
    static final int COUNT = 16_384;

    /** CRC-16/XMODEM, which the cluster's specification fixes, of each byte. */
    private static final int[] CRC =
            IntStream.range(0, 256).map(RedisSlots::crcOfByte).toArray();

    private final ServerAddress[] owners = new ServerAddress[COUNT];

    RedisSlots(ServerAddress ofAll) {
        Arrays.fill(owners, ofAll);
    }

    /** From the reply that {@code asked} gave to {@code CLUSTER SLOTS}. A slot that nobody holds is left to it to refuse. */
    static RedisSlots read(RedisReply reply, ServerAddress asked) {
        RedisSlots slots = new RedisSlots(asked);
        for (int left = reply.length(0), range = 1; left > 0; left--, range = reply.after(range)) {
            // A range is its first and last slot, then its primary's host and port, and then what is not needed.
            String host = reply.isNull(range + 4) ? "" : reply.string(range + 4);
            ServerAddress owner = named(host, (int) reply.integer(range + 5), asked);
            Arrays.fill(slots.owners, (int) reply.integer(range + 1), (int) reply.integer(range + 2) + 1, owner);
        }
        return slots;
    }

    /** A node that names no host means the one at which it was reached. */
    static ServerAddress named(String host, int port, ServerAddress by) {
        return new ServerAddress(host.isEmpty() ? by.host() : host, port);
    }

    /** If the key has text between its first opening brace and the next closing one, only that counts. */
    static int of(Bytes key) {
        int open = indexOf(key, '{', 0);
        int close = indexOf(key, '}', open + 1);
        boolean tagged = close < key.length() && close > open + 1;
        int crc = 0;
        for (int i = tagged ? open + 1 : 0; i < (tagged ? close : key.length()); i++) {
            crc = (crc << 8) ^ CRC[((crc >> 8) ^ key.array()[i]) & 0xFF];
        }
        return crc & (COUNT - 1);
    }

    ServerAddress owner(int slot) {
        return owners[slot];
    }

    /** In the order of their first slots. */
    List<ServerAddress> servers() {
        return Arrays.stream(owners).distinct().toList();
    }

    private static int indexOf(Bytes key, char wanted, int from) {
        int at = from;
        while (at < key.length() && key.array()[at] != wanted) {
            at++;
        }
        return at;
    }

    private static int crcOfByte(int value) {
        int crc = value << 8;
        for (int bit = 0; bit < 8; bit++) {
            crc = (crc << 1) ^ ((crc & 0x8000) == 0 ? 0 : 0x1021);
        }
        return crc & 0xFFFF;
    }
}
