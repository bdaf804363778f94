package io.reachbench.softswitch;

import io.reachbench.net.Address;
import io.reachbench.protocol.BigEndian;

/** The Ethernet, IPv4 and UDP headers that a P4 program expects, and that a UDP socket neither gives nor takes. */
public final class Frames {
    public static final int HEADER_BYTES = 42;

    private static final int ETHER_TYPE = 12;
    private static final int IP = 14;
    private static final int IP_LENGTH = 16;

    private static final int IP_PROTOCOL = 23;
    private static final int IP_CHECKSUM = 24;
    private static final int IP_SOURCE = 26;
    private static final int IP_DESTINATION = 30;
    private static final int UDP = 34;
    private static final int UDP_DESTINATION = 36;
    private static final int UDP_LENGTH = 38;

    private static final int IPV4 = 0x0800;
    private static final int PLAIN_IPV4_HEADER = 0x45;
    private static final int PROTOCOL_UDP = 17;
    private static final int TTL = 64;

    private Frames() {}

    /** Writes the headers of a datagram of {@code length} bytes at an offset. The MAC addresses are zero. */
    public static void writeHeaders(byte[] buffer, int at, long from, long to, int length) {
        int ipLength = HEADER_BYTES - IP + length;
        BigEndian.putLong(buffer, at, 0);
        BigEndian.putLong(buffer, at + 8, (long) IPV4 << 16 | PLAIN_IPV4_HEADER << 8);
        long sum = (PLAIN_IPV4_HEADER << 8) + (TTL << 8 | PROTOCOL_UDP) + ipLength + (from >>> 16) + (to >>> 16);
        BigEndian.putLong(buffer, at + IP_LENGTH, (long) ipLength << 48 | TTL << 8 | PROTOCOL_UDP);
        BigEndian.putU16(buffer, at + IP_CHECKSUM, ~fold(sum));
        BigEndian.putLong(buffer, at + IP_SOURCE, (from >>> 16) << 32 | to >>> 16);
        BigEndian.putLong(
                buffer,
                at + UDP,
                from << 48 | (long) Address.port(to) << 32 | (long) (HEADER_BYTES - UDP + length) << 16);
    }

    /** The ones' complement sum of a number's 16-bit parts. Adding a rotated copy carries one half into the other. */
    private static int fold(long sum) {
        int half = (int) ((sum + Long.rotateLeft(sum, 32)) >>> 32);
        return (half + Integer.rotateLeft(half, 16)) >>> 16;
    }

    /** Where a frame is going, or {@link Address#NONE} if a real network would not deliver it as a UDP datagram. */
    static long destination(byte[] buffer, int at, int length) {
        boolean deliverable = length > HEADER_BYTES
                && BigEndian.getU16(buffer, at + ETHER_TYPE) == IPV4
                && buffer[at + IP] == PLAIN_IPV4_HEADER
                && buffer[at + IP_PROTOCOL] == PROTOCOL_UDP
                && BigEndian.getU16(buffer, at + IP_LENGTH) == length - IP
                && BigEndian.getU16(buffer, at + UDP_LENGTH) == length - UDP
                && BigEndian.getU16(buffer, at + UDP_DESTINATION) != 0;
        return deliverable
                ? Address.of(
                        BigEndian.getInt(buffer, at + IP_DESTINATION), BigEndian.getU16(buffer, at + UDP_DESTINATION))
                : Address.NONE;
    }
}
