package io.reachbench.protocol.codec;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.Status;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RecordShape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns operations into commands, and stored records into their results. For one thread's use. */
public final class OperationCodec {
    private final KeyCodec keys = new KeyCodec();
    private final RecordCodec records;
    private final Bytes scannedKey = new Bytes();

    public OperationCodec(List<String> fieldNames) {
        records = new RecordCodec(fieldNames);
    }

    /** Fills the command, a scan's with its first key alone. Returns why no store could take it, or else null. */
    public @Nullable String encode(Operation operation, StoreCommand command) {
        command.content().clear();
        if (operation.kind() == Operation.Kind.SCAN) {
            command.setOp(Op.SCAN, RecordShape.ABSENT);
            return keys.encodeStart(operation.table(), operation.key(), command.key())
                    ? null
                    : "a key has more than " + Packet.MAX_KEY_BYTES + " bytes";
        }
        if (!keys.encode(operation.table(), operation.key(), command.key())) {
            return "a key has 1 to " + Packet.MAX_KEY_BYTES + " bytes and starts with a byte above 1";
        } else if (!encodeContent(operation, command)) {
            return "a field's name has more than 255 bytes";
        }
        int length = command.content().length();
        return length > Packet.MAX_RECORD_BYTES
                ? "a record has " + length + " bytes, and the limit is " + Packet.MAX_RECORD_BYTES
                : null;
    }

    /** Completes a read with the record that is stored under its key. */
    public void completeRead(Operation read, int shape, byte[] record, int offset, int length) {
        if (shape == RecordShape.ABSENT) {
            read.complete(Status.NOT_FOUND);
            return;
        }
        Row row = read.addResult();
        row.key().set(read.key());
        records.decode(shape, record, offset, length, read.wantedFields(), row);
        read.complete(Status.OK);
    }

    /** Adds a record to a scan's results. Returns false, and adds nothing, if it lies beyond the scan's table. */
    public boolean addScanned(Operation scan, Bytes storedKey, int shape, byte[] record, int offset, int length) {
        if (!keys.decode(scan.table(), storedKey, scannedKey)) {
            return false;
        }
        Row row = scan.addResult();
        row.key().set(scannedKey);
        records.decode(shape, record, offset, length, scan.wantedFields(), row);
        return true;
    }

    /** Fills the row with a whole record of any table, and returns that table. */
    public String decode(Bytes storedKey, int shape, byte[] record, int offset, int length, Row row) {
        String table = KeyCodec.tableOf(storedKey);
        keys.decode(table, storedKey, row.key());
        records.decode(shape, record, offset, length, List.of(), row.clearFields());
        return table;
    }

    private boolean encodeContent(Operation source, StoreCommand command) {
        Operation.Kind kind = source.kind();
        if (kind == Operation.Kind.READ || kind == Operation.Kind.DELETE) {
            command.setOp(kind == Operation.Kind.READ ? Op.GET : Op.PUT, RecordShape.ABSENT);
            return true;
        }
        boolean put = kind == Operation.Kind.INSERT || records.isWholeRecord(source.row());
        if (put && records.isBare(source.row())) {
            command.content().set(source.row().value(0));
            command.setOp(Op.PUT, RecordShape.BARE);
            return true;
        }
        // An update's shape is left for the record that the switch may attach.
        command.setOp(put ? Op.PUT : Op.UPDATE, put ? RecordShape.FIELDS : RecordShape.ABSENT);
        return records.encodeFields(source.row(), command.content());
    }
}
