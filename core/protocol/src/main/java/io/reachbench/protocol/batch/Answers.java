package io.reachbench.protocol.batch;

import io.reachbench.api.Bytes;
import io.reachbench.protocol.BigEndian;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.protocol.rack.ScanPage;

/**
 * A cursor over a reply's answers, one for each operation and in their order. Each is a code in one byte, the content's
 * length in three, and the content. The code of a read is its record's {@link RecordShape}.
 */
public final class Answers {
    /** A write that was applied, or a scan with its {@link ScanPage}. */
    public static final int DONE = 8;
    /** Not carried out, because the batch was too large. The client sends it in another. */
    public static final int DEFERRED = 9;
    /** Not carried out. The content of a reply's first such answer says why. */
    public static final int REFUSED = 10;

    /** A client stops filling a batch when it or its expected reply has this size. */
    public static final int FULL_BYTES = 48 * 1024;

    private static final int PREFIX_BYTES = 4;

    private byte[] bytes = new byte[0];
    private int at;

    public static void append(Bytes list, int code, byte[] content, int offset, int length) {
        int start = list.length();
        byte[] array = list.resize(start + PREFIX_BYTES + length);
        BigEndian.putInt(array, start, code << 24 | length);
        System.arraycopy(content, offset, array, start + PREFIX_BYTES, length);
    }

    /** Moves to the first answer of a list, which it does not copy. Returns false unless there are {@code count}. */
    public boolean open(Bytes list, int count) {
        bytes = list.array();
        int found = 0;
        for (at = 0; at + PREFIX_BYTES <= list.length(); advance()) {
            found++;
        }
        boolean whole = at == list.length() && found == count;
        rewind();
        return whole;
    }

    /** Whether the current answer is one that this kind of operation can get. */
    public boolean isValidFor(int op) {
        if (code() == DEFERRED || code() == REFUSED) {
            return true;
        }
        return op == Op.GET
                ? RecordShape.isValid(code(), bytes, offset(), length())
                : code() == DONE && (op != Op.SCAN || ScanPage.isValid(bytes, offset(), length()));
    }

    public void rewind() {
        at = 0;
    }

    public void advance() {
        at = offset() + length();
    }

    public int code() {
        return bytes[at];
    }

    public byte[] array() {
        return bytes;
    }

    public int offset() {
        return at + PREFIX_BYTES;
    }

    public int length() {
        return BigEndian.getInt(bytes, at) & 0xffffff;
    }
}
