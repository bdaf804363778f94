package io.reachbench.protocol.control;

import io.reachbench.protocol.Blob;
import io.reachbench.protocol.rack.Packet;

/** A record that was in a slot of the switch, on its way to its server or into a saved snapshot. */
public record SlotRecord(Blob key, long version, boolean deleted, Blob value) {
    public SlotRecord {
        if (!Packet.isRecordKey(key.array(), key.length())
                || value.length() > (deleted ? 0 : Packet.MAX_INLINE_BYTES)) {
            throw new IllegalArgumentException("no slot holds such a record");
        }
    }
}
