package io.reachbench.net.udp;

import io.reachbench.net.Address;
import java.net.InetSocketAddress;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Converts between packed addresses and Netty's without allocating. It starts afresh after 2,048 destinations. */
final class SocketAddresses {
    private static final int SLOT_BITS = 12;
    private static final int SLOTS = 1 << SLOT_BITS;

    private final long[] packed = new long[SLOTS];
    private final @Nullable InetSocketAddress[] unpacked = new InetSocketAddress[SLOTS];
    private int size;

    /** The sockets are IPv4 only, and the hash code of an IPv4 address is its 32 bits, got without a copy. */
    static long pack(InetSocketAddress address) {
        return Address.of(address.getAddress().hashCode(), address.getPort());
    }

    /** Fibonacci hashing, which spreads neighbouring ports over a table of {@code 1 << bits} slots. */
    static int slot(long key, int bits) {
        return (int) ((key * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - bits));
    }

    InetSocketAddress unpack(long address) {
        if (size == SLOTS / 2) {
            Arrays.fill(unpacked, null);
            size = 0;
        }
        for (int slot = slot(address, SLOT_BITS); ; slot = (slot + 1) & (SLOTS - 1)) {
            InetSocketAddress known = unpacked[slot];
            if (known == null) {
                InetSocketAddress added = Address.toSocketAddress(address);
                packed[slot] = address;
                unpacked[slot] = added;
                size++;
                return added;
            }
            if (packed[slot] == address) {
                return known;
            }
        }
    }
}
