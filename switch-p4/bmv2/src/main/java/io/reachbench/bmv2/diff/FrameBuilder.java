package io.reachbench.bmv2.diff;

import io.reachbench.bmv2.VethPair;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.softswitch.Frames;
import java.util.Arrays;
import java.util.Optional;
import java.util.Random;

/** Puts packets in frames, takes them out, and damages frames. */
final class FrameBuilder {
    private static final int ETHERNET_BYTES = 14;

    /** What a sender may set as it likes: both MAC addresses, the IP type of service, id and TTL, the UDP checksum. */
    private static final int[] FREE_BYTES = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 15, 18, 19, 22, 40, 41};

    private static final byte[] EXTREMES = {0, 1, 0x7f, (byte) 0x80, (byte) 0xff};

    private FrameBuilder() {}

    static byte[] wrap(long from, Packet packet, Random random) {
        byte[] frame = new byte[Frames.HEADER_BYTES + packet.length()];
        Frames.writeHeaders(frame, 0, from, VethPair.SWITCH, packet.length());
        for (int at : FREE_BYTES) {
            frame[at] = (byte) random.nextInt();
        }
        System.arraycopy(packet.array(), 0, frame, Frames.HEADER_BYTES, packet.length());
        return frame;
    }

    /** Empty unless the frame holds a well-formed packet. */
    static Optional<Packet> open(byte[] frame) {
        byte[] payload = Arrays.copyOfRange(frame, Math.min(Frames.HEADER_BYTES, frame.length), frame.length);
        return Optional.of(new Packet()).filter(packet -> packet.parse(payload, payload.length));
    }

    /** A damaged copy. It keeps the length of an Ethernet header, without which the kernel would not send it. */
    static byte[] damage(byte[] frame, Random random) {
        byte[] copy = frame.clone();
        int parsed = Math.min(frame.length, Frames.HEADER_BYTES + Packet.HEADER_BYTES);
        switch (random.nextInt(8)) {
            case 0, 1 -> copy = Arrays.copyOf(frame, random.nextInt(ETHERNET_BYTES, frame.length + 16));
            case 2 -> random.nextBytes(copy);
            case 3, 4 -> copy[random.nextInt(parsed)] = EXTREMES[random.nextInt(EXTREMES.length)];
            // The operation and the flags decide the most.
            case 5 -> flipBit(copy, Math.min(parsed - 1, Frames.HEADER_BYTES + 1 + random.nextInt(2)), random);
            default -> flipBit(copy, random.nextInt(parsed), random);
        }
        return copy;
    }

    private static void flipBit(byte[] frame, int at, Random random) {
        frame[at] = (byte) (frame[at] ^ (1 << random.nextInt(8)));
    }
}
