package io.reachbench.protocol.batch;

import io.reachbench.api.Bytes;
import io.reachbench.net.Transport;
import io.reachbench.net.fragment.Fragment;
import io.reachbench.net.fragment.PartialMessages;
import io.reachbench.protocol.BigEndian;
import io.reachbench.protocol.rack.Packet;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The header of one datagram of a message. A reply repeats its request's.
 *
 * <pre>
 *  0 format   1 kind   2 outcome   3 leader   4 partition   6 lane   8 client   16 id   24 session   32 term
 * 40 the message's length   44 its CRC-32C   48 the fragment's number   50 part of the message, and padding
 * </pre>
 */
public final class Frame {
    /** Asks for a session, which a client needs before it writes. The reply has its number, and the server's share. */
    public static final int OPEN = 1;
    /** A list of {@link Operations}, or of their {@link Answers}. */
    public static final int BATCH = 2;
    /** Asks a replica for its guidance. The reply has nothing else. */
    public static final int PROBE = 3;
    /** Added to the kind. */
    public static final int REPLY = 0x40;

    /** The outcome of a request that was carried out. */
    public static final int SERVED = 0;
    /** The server has forgotten the session, and so whether it applied these writes. */
    public static final int EXPIRED = 1;
    /** The storage has failed. The message says how. */
    public static final int FAILED = 2;

    /** This replica does not lead the partition, or not yet. */
    public static final int NOT_LEADER = 3;

    public static final int NO_LEADER = -1;

    /** The messages that one client may have outstanding at one partition. */
    public static final int MAX_LANES = 1024;
    /** Room for the largest record, on top of a message that was already full. */
    private static final int MAX_MESSAGE_BYTES = Packet.MAX_RECORD_BYTES + 4 * Answers.FULL_BYTES;

    static final int HEADER_BYTES = 50;
    private static final int FRAGMENT_BYTES = Transport.MAX_DATAGRAM - HEADER_BYTES;

    private static final byte FORMAT = (byte) 0xB2;
    private static final int KIND = 1;
    private static final int OUTCOME = 2;
    private static final int LEADER = 3;
    private static final int PARTITION = 4;
    private static final int LANE = 6;
    private static final int CLIENT = 8;
    private static final int ID = 16;
    private static final int SESSION = 24;
    private static final int TERM = 32;
    private static final int TOTAL = 40;
    private static final int CHECKSUM = 44;
    private static final int FRAGMENT = 48;
    /** GSO sends datagrams of one size together, so sizes are rounded up to this. */
    private static final int SIZE_STEP = 64;

    private final byte[] bytes = new byte[Transport.MAX_DATAGRAM];
    private final CRC32C crc = new CRC32C();
    private final Fragment parsed = new Fragment(false);

    /** How many datagrams a message of this length takes. */
    public static int datagrams(int messageBytes) {
        return Fragment.count(messageBytes, FRAGMENT_BYTES);
    }

    /** Copies the header of a datagram, and returns false if that is no whole fragment. */
    public boolean parse(byte[] datagram, int length) {
        if (length < HEADER_BYTES || datagram[0] != FORMAT) {
            return false;
        }
        System.arraycopy(datagram, 0, bytes, 0, HEADER_BYTES);
        return total() >= 0
                && total() <= MAX_MESSAGE_BYTES
                && lane() < MAX_LANES
                && fragment() < datagrams(total())
                && length - HEADER_BYTES >= fragmentBytes();
    }

    /** Views the content of the datagram that was just parsed. */
    public Fragment content(byte[] datagram) {
        return parsed.of(id(), total(), BigEndian.getInt(bytes, CHECKSUM), FRAGMENT_BYTES)
                .piece(fragment(), datagram, HEADER_BYTES);
    }

    /** The sender's lane, as a key for {@link PartialMessages}. A lane has one message outstanding at a time. */
    public long laneKey(long from) {
        return PartialMessages.key(from, (long) partition() * MAX_LANES + lane());
    }

    public Frame start(int kind, int partition, int lane, long client, long id) {
        Arrays.fill(bytes, 0, HEADER_BYTES, (byte) 0);
        bytes[0] = FORMAT;
        bytes[KIND] = (byte) kind;
        BigEndian.putU16(bytes, PARTITION, partition);
        BigEndian.putU16(bytes, LANE, lane);
        BigEndian.putLong(bytes, CLIENT, client);
        BigEndian.putLong(bytes, ID, id);
        return this;
    }

    public Frame startReply(Frame request, int outcome) {
        start(request.kind() | REPLY, request.partition(), request.lane(), request.client(), request.id());
        bytes[OUTCOME] = (byte) outcome;
        return this;
    }

    public Frame session(long number) {
        BigEndian.putLong(bytes, SESSION, number);
        return this;
    }

    /** What a replica knows of the partition: its own term, and who leads in it. */
    public Frame guidance(long term, int leader) {
        BigEndian.putLong(bytes, TERM, term);
        bytes[LEADER] = (byte) leader;
        return this;
    }

    /** Sends a message under this header. The last of several fragments is padded, so that all leave as one train. */
    public void send(Bytes message, long to, Transport transport) {
        int count = datagrams(message.length());
        crc.reset();
        crc.update(message.array(), 0, count > 1 ? message.length() : 0);
        BigEndian.putInt(bytes, TOTAL, message.length());
        BigEndian.putInt(bytes, CHECKSUM, (int) crc.getValue());
        for (int fragment = 0; fragment < count; fragment++) {
            BigEndian.putU16(bytes, FRAGMENT, fragment);
            int end = HEADER_BYTES + fragmentBytes();
            int padded = count > 1 ? bytes.length : (end + SIZE_STEP - 1) / SIZE_STEP * SIZE_STEP;
            System.arraycopy(message.array(), fragment * FRAGMENT_BYTES, bytes, HEADER_BYTES, end - HEADER_BYTES);
            Arrays.fill(bytes, end, padded, (byte) 0);
            transport.send(to, bytes, 0, padded);
        }
    }

    public int kind() {
        return bytes[KIND];
    }

    public int outcome() {
        return bytes[OUTCOME];
    }

    public int partition() {
        return BigEndian.getU16(bytes, PARTITION);
    }

    public int lane() {
        return BigEndian.getU16(bytes, LANE);
    }

    /** A number that the client drew at random. */
    public long client() {
        return BigEndian.getLong(bytes, CLIENT);
    }

    /** Rises with each new message of a client. A retry keeps it. */
    public long id() {
        return BigEndian.getLong(bytes, ID);
    }

    public long session() {
        return BigEndian.getLong(bytes, SESSION);
    }

    public long term() {
        return BigEndian.getLong(bytes, TERM);
    }

    public int leader() {
        return bytes[LEADER];
    }

    /** Whether this is a message's only datagram, or the first of several. */
    public boolean isFirst() {
        return fragment() == 0;
    }

    private int total() {
        return BigEndian.getInt(bytes, TOTAL);
    }

    private int fragment() {
        return BigEndian.getU16(bytes, FRAGMENT);
    }

    private int fragmentBytes() {
        return Math.min(FRAGMENT_BYTES, total() - fragment() * FRAGMENT_BYTES);
    }
}
