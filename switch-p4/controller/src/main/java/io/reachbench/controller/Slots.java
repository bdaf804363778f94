package io.reachbench.controller;

import io.reachbench.net.control.Blob;
import io.reachbench.net.control.Peer;
import io.reachbench.net.control.SlotRecord;
import io.reachbench.net.wire.Op;
import io.reachbench.net.wire.Packet;
import io.reachbench.net.wire.Shape;
import java.util.Arrays;
import java.util.function.Consumer;

/** Reads and changes the switch's registers, by packets that the P4 program answers. */
final class Slots {
    /** What came back. Which parts mean anything depends on what was asked. */
    record Reply(long version, boolean readable, boolean dirty, boolean deleted, Blob value, int frequency) {
        static Reply of(Packet packet) {
            return new Reply(
                    packet.version(),
                    packet.has(Packet.HIT),
                    packet.has(Packet.DIRTY),
                    !packet.has(Packet.INLINE),
                    Blob.of(packet.array(), Packet.HEADER_BYTES, packet.valueLength()),
                    (int) packet.token());
        }

        SlotRecord recordOf(Resident resident) {
            return new SlotRecord(resident.key, version, deleted, value);
        }

        boolean isAheadOf(Resident resident) {
            return dirty && version > resident.writtenBack;
        }
    }

    private final Peer dataPlane;
    private final int epoch;
    private final int inlineWidth;
    private final Packet packet = new Packet();

    Slots(Peer dataPlane, int epoch, int inlineWidth) {
        this.dataPlane = dataPlane;
        this.epoch = epoch;
        this.inlineWidth = inlineWidth;
    }

    /** Starts a snapshot. The reply's version is the last stamp before the cut. */
    void cut(int number, Consumer<Reply> then) {
        ask(start(Op.CUT).snapshot(number), then);
    }

    void reset(Resident resident, int frequency, Runnable then) {
        ask(start(Op.RESET, resident).token(frequency), reply -> then.run());
    }

    /** Stops the slot absorbing writes, and reads it. */
    void evict(Resident resident, Consumer<Reply> then) {
        ask(start(Op.EVICT, resident), then);
    }

    void readAtCut(Resident resident, Consumer<Reply> then) {
        ask(start(Op.READ_CUT, resident), then);
    }

    /** Also tells the switch the frequency below which a key is not worth reporting. */
    void readFrequency(Resident resident, int bar, Consumer<Reply> then) {
        ask(start(Op.FREQUENCY, resident).token(bar), then);
    }

    private Packet start(int op) {
        return packet.start(op, inlineWidth).epoch(epoch).shape(Shape.ABSENT);
    }

    private Packet start(int op, Resident resident) {
        return start(op).lane(resident.slot).generation(resident.generation);
    }

    private void ask(Packet built, Consumer<Reply> then) {
        dataPlane.ask(id -> Arrays.copyOf(built.id(id).array(), built.length()), Reply.class, then);
    }
}
