package io.reachbench.softswitch;

import io.reachbench.net.Address;
import io.reachbench.protocol.BigEndian;

/** The Ethernet, IPv4 and UDP headers that a P4 program expects, and that a UDP socket neither gives nor takes. */
public final class Frames {
    public static final int HEADER_BYTES = 42;

    private static final int ETHER_TYPE = 12;
    private static final int IP = 14;
    private static final int IP_LENGTH = 16;
    private static final int IP_TTL = 22;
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

    /** Writes the headers of a datagram of {@code length} bytes into {@code frame}, whose other fields are zero. */
    public static void writeHeaders(byte[] frame, long from, long to, int length) {
        int ipLength = HEADER_BYTES - IP + length;
        BigEndian.putU16(frame, ETHER_TYPE, IPV4);
        frame[IP] = PLAIN_IPV4_HEADER;
        BigEndian.putU16(frame, IP_LENGTH, ipLength);
        frame[IP_TTL] = TTL;
        frame[IP_PROTOCOL] = PROTOCOL_UDP;
        BigEndian.putInt(frame, IP_SOURCE, Address.ip(from));
        BigEndian.putInt(frame, IP_DESTINATION, Address.ip(to));
        long sum = (PLAIN_IPV4_HEADER << 8) + (TTL << 8 | PROTOCOL_UDP) + ipLength + (from >>> 16) + (to >>> 16);
        BigEndian.putU16(frame, IP_CHECKSUM, (int) ((0xffff - sum % 0xffff) % 0xffff));
        BigEndian.putU16(frame, UDP, Address.port(from));
        BigEndian.putU16(frame, UDP_DESTINATION, Address.port(to));
        BigEndian.putU16(frame, UDP_LENGTH, HEADER_BYTES - UDP + length);
    }

    /** Where a frame is going, or {@link Address#NONE} if a real network would not deliver it as a UDP datagram. */
    static long destination(byte[] frame, int length) {
        boolean deliverable = length > HEADER_BYTES
                && BigEndian.getU16(frame, ETHER_TYPE) == IPV4
                && frame[IP] == PLAIN_IPV4_HEADER
                && frame[IP_PROTOCOL] == PROTOCOL_UDP
                && BigEndian.getU16(frame, IP_LENGTH) == length - IP
                && BigEndian.getU16(frame, UDP_LENGTH) == length - UDP
                && BigEndian.getU16(frame, UDP_DESTINATION) != 0;
        return deliverable
                ? Address.of(BigEndian.getInt(frame, IP_DESTINATION), BigEndian.getU16(frame, UDP_DESTINATION))
                : Address.NONE;
    }
}
