package io.reachbench.net.udp;

import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import io.reachbench.net.Address;
import java.net.InetSocketAddress;

/** Converts between packed addresses and Netty's without allocating. It starts afresh after 2,048 destinations. */
final class SocketAddresses {
    private static final int MAX_CACHED = 2048;

    private final LongObjectMap<InetSocketAddress> unpacked = new LongObjectHashMap<>(2 * MAX_CACHED);

    /** The sockets are IPv4 only, and the hash code of an IPv4 address is its 32 bits, got without a copy. */
    static long pack(InetSocketAddress address) {
        return Address.of(address.getAddress().hashCode(), address.getPort());
    }

    InetSocketAddress unpack(long address) {
        // The multiplication is one-to-one, and keeps the same port on many hosts from sharing a slot of the map.
        long key = address * 0x9e3779b97f4a7c15L;
        InetSocketAddress known = unpacked.get(key);
        if (known == null) {
            if (unpacked.size() == MAX_CACHED) {
                unpacked.clear();
            }
            known = Address.toSocketAddress(address);
            unpacked.put(key, known);
        }
        return known;
    }
}
