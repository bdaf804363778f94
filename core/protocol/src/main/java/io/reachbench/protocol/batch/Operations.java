package io.reachbench.protocol.batch;

import io.reachbench.api.Bytes;
import io.reachbench.protocol.BigEndian;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.protocol.rack.ScanPage;

/**
 * A cursor over the operations of a request. Each is its {@link Op} and {@link RecordShape} in half a byte each, the
 * key's length in one byte, the content's in three, the key and the content. Raft logs store this form.
 */
public final class Operations {
    public static final int MAX_COUNT = 1024;

    private static final int PREFIX_BYTES = 5;

    private byte[] bytes = new byte[0];
    private int first;
    private int end;
    private int at;
    private int count;
    private int writes;

    public static void append(Bytes list, int op, int shape, Bytes key, Bytes content) {
        int start = list.length();
        byte[] array = list.resize(start + PREFIX_BYTES + key.length() + content.length());
        array[start] = (byte) (op << 4 | shape);
        BigEndian.putInt(array, start + 1, key.length() << 24 | content.length());
        System.arraycopy(key.array(), 0, array, start + PREFIX_BYTES, key.length());
        System.arraycopy(content.array(), 0, array, start + PREFIX_BYTES + key.length(), content.length());
    }

    /** Checks a list, which it does not copy, and moves to its first operation. Returns false if it is malformed. */
    public boolean open(byte[] list, int offset, int length) {
        bytes = list;
        first = offset;
        end = offset + length;
        count = 0;
        writes = 0;
        for (at = first; at < end; advance()) {
            if (end - at < PREFIX_BYTES || contentOffset() + contentLength() > end || !isValid()) {
                return false;
            }
            count++;
            writes += isWrite() ? 1 : 0;
        }
        rewind();
        return count > 0 && count <= MAX_COUNT;
    }

    private boolean isValid() {
        boolean recordKey = keyLength() > 0 && keyLength() <= Packet.MAX_KEY_BYTES && bytes[keyOffset()] != 0;
        return switch (op()) {
            case Op.GET -> recordKey && contentLength() == 0;
            case Op.PUT -> recordKey && hasContentOf(shape());
            case Op.UPDATE -> recordKey && hasContentOf(RecordShape.FIELDS);
            case Op.SCAN -> recordKey && contentLength() == ScanPage.REQUEST_BYTES;
            default -> false;
        };
    }

    private boolean hasContentOf(int shape) {
        return contentLength() <= Packet.MAX_RECORD_BYTES
                && RecordShape.isValid(shape, bytes, contentOffset(), contentLength());
    }

    public int count() {
        return count;
    }

    public int writes() {
        return writes;
    }

    public void rewind() {
        at = first;
    }

    public void advance() {
        at = contentOffset() + contentLength();
    }

    public int op() {
        return bytes[at] >> 4;
    }

    public int shape() {
        return bytes[at] & 0xf;
    }

    public boolean isWrite() {
        return op() == Op.PUT || op() == Op.UPDATE;
    }

    public Bytes copyKey(Bytes target) {
        return target.set(bytes, keyOffset(), keyLength());
    }

    public byte[] array() {
        return bytes;
    }

    public int contentOffset() {
        return keyOffset() + keyLength();
    }

    public int contentLength() {
        return BigEndian.getInt(bytes, at + 1) & 0xffffff;
    }

    private int keyOffset() {
        return at + PREFIX_BYTES;
    }

    private int keyLength() {
        return Byte.toUnsignedInt(bytes[at + 1]);
    }
}
