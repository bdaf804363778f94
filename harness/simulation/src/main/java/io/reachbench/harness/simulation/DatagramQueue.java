package io.reachbench.harness.simulation;

import io.reachbench.api.Bytes;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.protocol.BigEndian;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Datagrams with an address each, first in and first out, in one array. Its owner bounds their number. */
public final class DatagramQueue {
    private static final int PREFIX_BYTES = Long.BYTES;

    private final Bytes bytes = new Bytes();
    private int head;
    private int size;

    public void add(long address, byte[] data, int offset, int length) {
        int at = bytes.length();
        BigEndian.putLong(bytes.resize(at + PREFIX_BYTES), at, address << 16 | length);
        bytes.append(data, offset, length);
        size++;
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    /** The length of all the datagrams. */
    int payloadBytes() {
        return bytes.length() - head - size * PREFIX_BYTES;
    }

    /** The first one's. */
    public long address() {
        return BigEndian.getLong(bytes.array(), head) >>> 16;
    }

    /** Removes the first one, and has {@code node} receive it from its address in {@code buffer}. */
    public void deliverTo(Node node, byte[] buffer) {
        long from = address();
        int length = length();
        System.arraycopy(bytes.array(), head + PREFIX_BYTES, buffer, 0, length);
        remove();
        node.receive(from, buffer, length);
    }

    /** Removes the first one, and sends it there. */
    public void sendTo(long to, Transport transport) {
        transport.send(to, bytes.array(), head + PREFIX_BYTES, length());
        remove();
    }

    /** Writes them all, and leaves none. */
    public void moveTo(DataOutput out) throws IOException {
        out.writeInt(size);
        out.writeInt(bytes.length() - head);
        out.write(bytes.array(), head, bytes.length() - head);
        head = 0;
        size = 0;
        bytes.clear();
    }

    /** Replaces them with what {@link #moveTo} wrote. */
    public void readFrom(DataInput in) throws IOException {
        head = 0;
        size = in.readInt();
        int length = in.readInt();
        in.readFully(bytes.resize(length), 0, length);
    }

    private int length() {
        return (int) BigEndian.getLong(bytes.array(), head) & 0xffff;
    }

    private void remove() {
        head += PREFIX_BYTES + length();
        size--;
        int left = bytes.length() - head;
        if (head >= left) {
            System.arraycopy(bytes.array(), head, bytes.array(), 0, left);
            bytes.resize(left);
            head = 0;
        }
    }
}
