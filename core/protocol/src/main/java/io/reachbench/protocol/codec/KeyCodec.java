package io.reachbench.protocol.codec;

import io.reachbench.api.Bytes;
import io.reachbench.protocol.rack.Packet;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Maps a table and a key to the one key that the rack knows. A key of YCSB's default table is stored as it is. Any
 * other is stored after the byte 1, the table's name and the byte 0.
 */
public final class KeyCodec {
    private static final String DEFAULT_TABLE = "usertable";

    private String table = DEFAULT_TABLE;
    private byte[] prefix = new byte[0];

    public static byte[] storedKey(String table, byte[] key) {
        Bytes stored = new Bytes();
        new KeyCodec().encode(table, new Bytes().set(key), stored);
        return stored.toArray();
    }

    static String tableOf(Bytes stored) {
        if (stored.array()[0] != 1) {
            return DEFAULT_TABLE;
        }
        int end = 1;
        while (end < stored.length() && stored.array()[end] != 0) {
            end++;
        }
        return new String(stored.array(), 1, end - 1, StandardCharsets.UTF_8);
    }

    /** Returns false if the rack cannot hold this key. */
    boolean encode(String ofTable, Bytes key, Bytes stored) {
        stored.set(prefix(ofTable)).append(key);
        return key.length() > 0 && stored.length() <= Packet.MAX_KEY_BYTES && belongsTo(ofTable, stored);
    }

    /** Where a scan from {@code key} starts. Returns false if that is too long. */
    boolean encodeStart(String ofTable, Bytes key, Bytes stored) {
        if (!encode(ofTable, key, stored) && !belongsTo(ofTable, stored)) {
            stored.clear().append((byte) 2);
        }
        return stored.length() <= Packet.MAX_KEY_BYTES;
    }

    /** Returns false if {@code stored} is a key of another table. */
    boolean decode(String ofTable, Bytes stored, Bytes key) {
        if (!belongsTo(ofTable, stored)) {
            return false;
        }
        key.set(stored.array(), prefix.length, stored.length() - prefix.length);
        return true;
    }

    private boolean belongsTo(String ofTable, Bytes stored) {
        int length = prefix(ofTable).length;
        return length == 0
                ? stored.length() > 0 && Byte.toUnsignedInt(stored.array()[0]) > 1
                : stored.length() >= length && Arrays.equals(stored.array(), 0, length, prefix, 0, length);
    }

    private byte[] prefix(String ofTable) {
        if (!ofTable.equals(table)) {
            table = ofTable;
            prefix = (table.equals(DEFAULT_TABLE) ? "" : "\1" + table + "\0").getBytes(StandardCharsets.UTF_8);
        }
        return prefix;
    }
}
