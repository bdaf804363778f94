package io.reachbench.protocol.rack;

import static io.reachbench.protocol.BigEndian.getInt;
import static io.reachbench.protocol.BigEndian.getLong;
import static io.reachbench.protocol.BigEndian.getU16;
import static io.reachbench.protocol.BigEndian.putInt;
import static io.reachbench.protocol.BigEndian.putLong;
import static io.reachbench.protocol.BigEndian.putU16;

import io.reachbench.api.Bytes;
import io.reachbench.net.Transport;
import java.util.Arrays;

/**
 * A view of one datagram on the switch path, field for field the {@code kv_h} of {@code headers.p4}.
 *
 * <pre>
 * header (72 bytes) | the design's header, if it has one | inline value (a slot's width, if present) | key | body
 * </pre>
 *
 * <p>A record that would fit a slot travels as the inline value, where the switch can read and replace it. Any other
 * travels in the body. Key and body are padded to 8 bytes, so that most packets of a run have one of two sizes and GSO
 * can send them together. Build a packet in order: {@link #start}, inline value, key, body.
 */
public final class Packet {
    public static final int HEADER_BYTES = 72;
    public static final int MAX_KEY_BYTES = 250;
    public static final int MAX_DESIGN_BYTES = 64;

    /**
     * With the longest key, a slot's record must fit one control message, and a field update one datagram. A design's
     * header comes out of it.
     */
    public static final int MAX_INLINE_BYTES = 1104;

    public static final int MAX_LANES = 1 << 16;

    /** A 1 MiB value with room for field names. */
    public static final int MAX_RECORD_BYTES = (1 << 20) + (1 << 16);

    public static final int REPLY = 0x80;
    public static final int INLINE = 0x40;
    public static final int HIT = 0x20;
    public static final int DIRTY = 0x10;
    public static final int WITH_RECORD = 0x08;
    /** The body of this reply is the cause, as text. */
    public static final int FAILED = 0x04;
    /** The body is one of several {@link Fragments}. */
    public static final int FRAGMENT = 0x02;

    private static final byte FORMAT = (byte) 0xB1;

    private static final int OP = 1;
    private static final int FLAGS = 2;
    private static final int VALUE_WORDS = 3;
    private static final int EPOCH = 4;
    private static final int LANE = 8;
    private static final int SNAPSHOT = 12;
    private static final int ID = 16;
    private static final int VERSION = 24;
    private static final int DIGEST_HIGH = 32;
    private static final int DIGEST_LOW = 40;
    private static final int TOKEN = 48;
    private static final int KEY_LENGTH = 62;
    private static final int SHAPE = 63;
    private static final int GENERATION = 64;
    private static final int VALUE_LENGTH = 68;
    private static final int BODY_LENGTH = 70;

    private final int valueOffset;
    private byte[] bytes = new byte[Transport.MAX_DATAGRAM];

    /** For a design without a header of its own. */
    public Packet() {
        this(0);
    }

    Packet(int designBytes) {
        valueOffset = HEADER_BYTES + designBytes;
    }

    /** Whether a record may have this key. Servers keep their own state under keys that start with a zero byte. */
    public static boolean isRecordKey(byte[] key, int length) {
        return length > 0 && length <= MAX_KEY_BYTES && key[0] != 0;
    }

    /** The lane of a datagram that has not been parsed, or -1 if it is too short for a header. */
    public static int laneOf(byte[] datagram, int length) {
        return length < HEADER_BYTES ? -1 : getInt(datagram, LANE);
    }

    /** Views a received datagram. Returns false, and must not be read, unless its lengths add up. */
    public boolean parse(byte[] datagram, int length) {
        bytes = datagram;
        return length >= HEADER_BYTES
                && bytes[0] == FORMAT
                && valueOffset + inlineWidth() <= HEADER_BYTES + MAX_INLINE_BYTES
                && valueLength() <= inlineWidth()
                && keyLength() <= MAX_KEY_BYTES
                && length() == length;
    }

    /** Begins a packet with every other field zero. */
    public Packet start(int op, int inlineWidth) {
        Arrays.fill(bytes, 0, valueOffset, (byte) 0);
        bytes[0] = FORMAT;
        bytes[OP] = (byte) op;
        bytes[VALUE_WORDS] = (byte) (inlineWidth / 8);
        return this;
    }

    /** Begins the reply to {@code request}, which keeps all that routes, matches and tags it. */
    public Packet startReply(Packet request) {
        System.arraycopy(request.bytes, 0, bytes, 0, valueOffset);
        bytes[FLAGS] = (byte) REPLY;
        bytes[KEY_LENGTH] = 0;
        bytes[SHAPE] = RecordShape.ABSENT;
        putInt(bytes, VALUE_LENGTH, 0);
        return version(0);
    }

    public byte[] array() {
        return bytes;
    }

    public int length() {
        return bodyOffset() + padded(bodyLength());
    }

    public void sendTo(long address, Transport transport) {
        transport.send(address, bytes, 0, length());
    }

    public int op() {
        return Byte.toUnsignedInt(bytes[OP]);
    }

    public boolean has(int flag) {
        return (bytes[FLAGS] & flag) != 0;
    }

    public Packet flag(int flag) {
        bytes[FLAGS] = (byte) (bytes[FLAGS] | flag);
        return this;
    }

    public int epoch() {
        return getInt(bytes, EPOCH);
    }

    public Packet epoch(int epoch) {
        putInt(bytes, EPOCH, epoch);
        return this;
    }

    /** The client's lane, or the slot in a packet of the controller's. */
    public int lane() {
        return getInt(bytes, LANE);
    }

    public Packet lane(int lane) {
        putInt(bytes, LANE, lane);
        return this;
    }

    public int snapshot() {
        return getInt(bytes, SNAPSHOT);
    }

    public Packet snapshot(int number) {
        putInt(bytes, SNAPSHOT, number);
        return this;
    }

    public long id() {
        return getLong(bytes, ID);
    }

    public Packet id(long id) {
        putLong(bytes, ID, id);
        return this;
    }

    public long version() {
        return getLong(bytes, VERSION);
    }

    public Packet version(long version) {
        putLong(bytes, VERSION, version);
        return this;
    }

    public Packet digest(long high, long low) {
        putLong(bytes, DIGEST_HIGH, high);
        putLong(bytes, DIGEST_LOW, low);
        return this;
    }

    /** The partition token. It is a frequency to or from the controller, and a revision in a reply of odd version. */
    public long token() {
        return getLong(bytes, TOKEN);
    }

    public Packet token(long token) {
        putLong(bytes, TOKEN, token);
        return this;
    }

    public int shape() {
        return Byte.toUnsignedInt(bytes[SHAPE]);
    }

    public Packet shape(int shape) {
        bytes[SHAPE] = (byte) shape;
        return this;
    }

    public Packet generation(int generation) {
        putInt(bytes, GENERATION, generation);
        return this;
    }

    /** Takes as many bytes as the design's header has. */
    public Packet designHeader(byte[] header) {
        System.arraycopy(header, 0, bytes, HEADER_BYTES, valueOffset - HEADER_BYTES);
        return this;
    }

    public byte[] designHeader() {
        return Arrays.copyOfRange(bytes, HEADER_BYTES, valueOffset);
    }

    /** Whether a record of one field travels inline, and so can be cached. */
    public boolean fitsInline(int shape, int length) {
        return shape == RecordShape.BARE && length <= inlineWidth();
    }

    public int valueOffset() {
        return valueOffset;
    }

    /** The length of the inline value, which starts at {@link #valueOffset}. */
    public int valueLength() {
        return has(INLINE) ? getU16(bytes, VALUE_LENGTH) : 0;
    }

    public Packet inline(byte[] value, int offset, int length) {
        System.arraycopy(value, offset, bytes, valueOffset, length);
        Arrays.fill(bytes, valueOffset + length, valueOffset + inlineWidth(), (byte) 0);
        putU16(bytes, VALUE_LENGTH, length);
        return flag(INLINE);
    }

    int keyLength() {
        return Byte.toUnsignedInt(bytes[KEY_LENGTH]);
    }

    public Bytes copyKey(Bytes target) {
        return target.set(bytes, keyOffset(), keyLength());
    }

    public Packet key(Bytes key) {
        bytes[KEY_LENGTH] = (byte) key.length();
        putPadded(keyOffset(), key.array(), 0, key.length());
        return this;
    }

    public int bodyOffset() {
        return keyOffset() + padded(keyLength());
    }

    public int bodyLength() {
        return getU16(bytes, BODY_LENGTH);
    }

    /** The longest body that fits, given the key. An update leaves room for a record that the switch may attach. */
    public int bodyCapacity() {
        return replyCapacity() - (op() == Op.UPDATE && !has(REPLY) ? inlineWidth() : 0);
    }

    /** The longest record that a reply with this key carries in one datagram. */
    public int replyCapacity() {
        return Transport.MAX_DATAGRAM - valueOffset - padded(keyLength());
    }

    public Packet body(byte[] body, int offset, int length) {
        return bodyAfter(0, body, offset, length);
    }

    /** As {@link #body}, after {@code prefix} bytes, a multiple of 8, that the caller writes. */
    Packet bodyAfter(int prefix, byte[] body, int offset, int length) {
        putU16(bytes, BODY_LENGTH, prefix + length);
        putPadded(bodyOffset() + prefix, body, offset, length);
        return this;
    }

    public int inlineWidth() {
        return Byte.toUnsignedInt(bytes[VALUE_WORDS]) * 8;
    }

    private int keyOffset() {
        return valueOffset + (has(INLINE) ? inlineWidth() : 0);
    }

    private void putPadded(int at, byte[] source, int offset, int length) {
        if (length > 0) {
            putLong(bytes, at + padded(length) - 8, 0);
            System.arraycopy(source, offset, bytes, at, length);
        }
    }

    private static int padded(int length) {
        return (length + 7) & -8;
    }
}
