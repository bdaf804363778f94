package io.reachbench.protocol.rack;

import io.reachbench.api.Bytes;
import java.nio.ByteBuffer;

/** Copies of a packet's key and design header, so that a design's code can change nothing else of the packet. */
public final class LentHeader {
    private final ByteBuffer header;
    private final Bytes key = new Bytes();

    public LentHeader(RackDesign design) {
        header = ByteBuffer.allocate(design.headerBytes());
    }

    public ByteBuffer of(Packet packet) {
        System.arraycopy(packet.array(), Packet.HEADER_BYTES, header.array(), 0, header.capacity());
        return header.clear();
    }

    public Bytes key(Bytes original) {
        return key.set(original);
    }

    /** Writes the header back, with the design's changes. */
    public void returnTo(Packet packet) {
        packet.designHeader(header.array());
    }
}
