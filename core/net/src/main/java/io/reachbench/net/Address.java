package io.reachbench.net;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;

/** An IPv4 address and UDP port packed into the low 48 bits of a long, so that comparing one allocates nothing. */
public final class Address {
    public static final long NONE = 0;

    /** 127.0.0.1 with port 0, which binds a free port. */
    public static final long LOOPBACK = of(0x7f000001, 0);

    private Address() {}

    public static long of(int ip, int port) {
        return Integer.toUnsignedLong(ip) << 16 | port;
    }

    /** Packs an IPv4 socket address, and gives {@link #NONE} for any other. */
    public static long of(InetSocketAddress address) {
        return address.getAddress() instanceof Inet4Address ip
                ? of(ByteBuffer.wrap(ip.getAddress()).getInt(), address.getPort())
                : NONE;
    }

    public static int ip(long address) {
        return (int) (address >>> 16);
    }

    public static int port(long address) {
        return (int) (address & 0xffff);
    }

    public static InetSocketAddress toSocketAddress(long address) {
        try {
            byte[] ip = ByteBuffer.allocate(4).putInt(ip(address)).array();
            return new InetSocketAddress(InetAddress.getByAddress(ip), port(address));
        } catch (UnknownHostException e) {
            throw new AssertionError("four bytes are an address", e);
        }
    }

    /** As in {@code 127.0.0.1:5000}. */
    public static String text(long address) {
        return toSocketAddress(address).getAddress().getHostAddress() + ":" + port(address);
    }
}
