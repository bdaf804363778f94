package io.reachbench.controller;

import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.ControlPeer;
import io.reachbench.protocol.control.SlotRecord;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RecordShape;
import java.util.Arrays;
import java.util.function.Consumer;

/** Reads and changes the switch's registers, by packets that the P4 program answers. */
final class SlotRegisters {
    /** What came back. Which parts mean anything depends on what was asked. */
    record Reply(
            long version, boolean readable, boolean dirty, int shape, Blob value, int frequency, Blob designHeader) {
        static Reply of(Packet packet) {
            return new Reply(
                    packet.version(),
                    packet.has(Packet.HIT),
                    packet.has(Packet.DIRTY),
                    packet.has(Packet.INLINE) ? packet.shape() : RecordShape.ABSENT,
                    Blob.of(packet.array(), packet.valueOffset(), packet.valueLength()),
                    (int) packet.token(),
                    Blob.of(packet.designHeader()));
        }

        SlotRecord recordOf(CachedKey resident) {
            return new SlotRecord(resident.key, version, shape, value);
        }

        boolean isAheadOf(CachedKey resident) {
            return dirty && version > resident.writtenBack;
        }
    }

    private final ControlPeer dataPlane;
    private final int epoch;
    private final int inlineWidth;
    private final Packet packet;
    private int lastCut;

    SlotRegisters(ControlPeer dataPlane, int epoch, ControllerConfig config) {
        this.dataPlane = dataPlane;
        this.epoch = epoch;
        inlineWidth = config.inlineWidth();
        packet = config.design().newPacket();
    }

    /** Starts a snapshot. The reply's version is the last stamp before the cut. */
    void cut(int number, Consumer<Reply> then) {
        lastCut = number;
        ask(start(Op.CUT).snapshot(number), then);
    }

    void reset(CachedKey resident, int frequency, Runnable then) {
        ask(start(Op.RESET, resident).token(frequency), reply -> then.run());
    }

    /** Stops the slot absorbing writes, and reads it. */
    void evict(CachedKey resident, Consumer<Reply> then) {
        ask(start(Op.EVICT, resident), then);
    }

    void readAtCut(CachedKey resident, Consumer<Reply> then) {
        ask(start(Op.READ_CUT, resident), then);
    }

    /** Also tells the switch the frequency below which a key is not worth reporting. */
    void readFrequency(CachedKey resident, int threshold, Consumer<Reply> then) {
        ask(start(Op.FREQUENCY, resident).token(threshold), then);
    }

    void clearCounts(Runnable then) {
        ask(start(Op.CLEAR_COUNTS), reply -> then.run());
    }

    /** Sends a packet of a design's own. A slot that has no key has generation 0. */
    void askForDesign(int op, int slot, int generation, byte[] header, Consumer<Reply> then) {
        ask(start(op).lane(slot).generation(generation).snapshot(lastCut).designHeader(header), then);
    }

    private Packet start(int op) {
        return packet.start(op, inlineWidth).epoch(epoch).shape(RecordShape.ABSENT);
    }

    private Packet start(int op, CachedKey resident) {
        return start(op).lane(resident.slot).generation(resident.generation);
    }

    private void ask(Packet built, Consumer<Reply> then) {
        dataPlane.ask(id -> Arrays.copyOf(built.id(id).array(), built.length()), Reply.class, then);
    }
}
