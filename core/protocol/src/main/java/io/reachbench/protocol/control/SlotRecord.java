package io.reachbench.protocol.control;

import io.reachbench.protocol.Blob;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RecordShape;

/** A record that was in a slot of the switch, on its way to its server or into a saved snapshot. */
public record SlotRecord(Blob key, long version, int shape, Blob value) {
    public SlotRecord {
        if (!Packet.isRecordKey(key.array(), key.length())
                || value.length() > Packet.MAX_INLINE_BYTES
                || !RecordShape.isValid(shape, value.array(), 0, value.length())) {
            throw new IllegalArgumentException("no slot holds such a record");
        }
    }
}
