package io.reachbench.server.store;

import io.reachbench.api.RunFailedException;
import io.reachbench.protocol.rack.FieldList;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RecordShape;

/** Applies an update of some fields to a record. */
public final class FieldMerge {
    private final StoredRecord merged = new StoredRecord();
    private final FieldList oldFields = new FieldList();
    private final FieldList newFields = new FieldList();

    /**
     * Returns {@code base} with these fields in place of its own of the same names, as a field list that is valid until
     * the next call.
     *
     * @throws RunFailedException if that is too large a record
     */
    public StoredRecord merge(StoredRecord base, long version, byte[] fields, int offset, int length) {
        merged.start(version, RecordShape.FIELDS);
        oldFields.open(base.shape(), base.array(), StoredRecord.CONTENT, base.contentLength());
        while (oldFields.next()) {
            newFields.open(RecordShape.FIELDS, fields, offset, length);
            boolean replaced = false;
            while (!replaced && newFields.next()) {
                replaced = newFields.hasNameOf(oldFields);
            }
            if (!replaced) {
                oldFields.appendTo(merged.bytes());
            }
        }
        merged.bytes().append(fields, offset, length);
        if (merged.contentLength() > Packet.MAX_RECORD_BYTES) {
            throw new RunFailedException("the updated record would have " + merged.contentLength()
                    + " bytes, and the limit is " + Packet.MAX_RECORD_BYTES);
        }
        return merged;
    }
}
