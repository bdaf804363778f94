package io.reachbench.protocol.control;

import io.reachbench.protocol.Blob;
import io.reachbench.protocol.partition.Partitioning;
import io.reachbench.protocol.partition.TokenRange;
import io.reachbench.protocol.rack.Packet;
import java.util.List;

/** A control request or reply. {@link CborRecords} derives its bytes from its tag and the order of its components. */
public sealed interface Message {
    /** The replies during the transfer of a copy, without {@link Refused}. */
    interface Transferred {}

    /** The reply to a request that needs no other. */
    @Tag(1)
    record Done() implements Message, Transferred {}

    /** The reply to a request that cannot be met. */
    @Tag(2)
    record Refused(String cause) implements Message {
        private static final int MAX_CHARS = 400;

        /** Gives the exception's message, cut to fit a datagram. */
        public static Refused because(RuntimeException failure) {
            String cause = String.valueOf(failure.getMessage());
            return new Refused(cause.substring(0, Math.min(cause.length(), MAX_CHARS)));
        }
    }

    // From the controller to a server.

    /** Durably raises the stored epoch to at least {@code epoch}. The reply is a {@link ServerState}. */
    @Tag(3)
    record RaiseEpoch(int epoch) implements Message {}

    @Tag(4)
    record ServerState(int epoch, TokenRange share) implements Message {}

    /** Stores a record unless a higher version is there. {@code cut} is the last one that the controller made. */
    @Tag(5)
    record WriteBack(long cut, SlotRecord record) implements Message {}

    /** Takes the snapshot {@code cut} if traffic has not already. The snapshot {@code keep}, if not 0, outlives it. */
    @Tag(6)
    record TakeSnapshot(long cut, long keep) implements Message {}

    /** No write of {@code version} or below need be applied any more, so tombstones up to it may go. */
    @Tag(7)
    record RaiseHorizon(long version) implements Message {}

    /**
     * Replaces an entry of the list of holders, unless a later epoch or a higher {@code sequence} has written there.
     */
    @Tag(8)
    record StoreHolder(int epoch, long sequence, RecordHolder holder) implements Message {}

    /**
     * Reads one page of the holders from an index on. A server replies with {@link Holders}, and the controller with
     * {@link HolderStates}.
     */
    @Tag(9)
    record ReadHolders(int firstIndex) implements Message {}

    /** Empty at the end. */
    @Tag(10)
    record Holders(List<RecordHolder> holders) implements Message {}

    /** Reads a piece of the first copy whose key is {@code from} or later. The reply is a {@link Piece}, or {@link Done}. */
    @Tag(33)
    record ReadCopy(Blob from, int offset) implements Message {}

    /** Part of a record of any size. */
    @Tag(34)
    record Piece(Blob key, long version, int shape, int totalBytes, int offset, Blob bytes)
            implements Message, Transferred {
        public static final int MAX_BYTES = 1024;

        public Piece {
            if (!Packet.isRecordKey(key.array(), key.length())
                    || totalBytes > Packet.MAX_RECORD_BYTES
                    || offset < 0
                    || offset > totalBytes
                    || bytes.length() != Math.min(MAX_BYTES, totalBytes - offset)) {
                throw new IllegalArgumentException("no record has such a piece");
            }
        }
    }

    /** As {@link WriteBack}, a piece at a time. The reply is {@link Done} after the last, and otherwise {@link WantPiece}. */
    @Tag(35)
    record WriteBackPiece(long cut, Piece piece) implements Message {}

    @Tag(36)
    record WantPiece(int offset) implements Message, Transferred {}

    // From the controller to the switch's management port.

    /** The reply is a {@link SwitchState}. */
    @Tag(11)
    record Probe() implements Message {}

    /**
     * Applied only by the boot that it names, only if no later epoch has written, and only if {@code sequence} is the
     * next of its epoch, counting from 1. The reply is a {@link SwitchState}.
     */
    @Tag(12)
    record ChangeTables(long boot, int epoch, long sequence, List<TableChange> changes) implements Message {}

    /** {@code clearedIn} is the epoch that the tables and registers belong to, or 0 since the boot. */
    @Tag(13)
    record SwitchState(long boot, int clearedIn) implements Message {}

    /** Reads one page of the entries' cookies. The reply is {@link Cookies}, and empty at the end. */
    @Tag(14)
    record ReadCookies(long boot, int offset) implements Message {}

    @Tag(15)
    record Cookies(List<Blob> cookies) implements Message {}

    // From a client to the controller.

    /**
     * Joins, and keeps the lease alive. The reply is a {@link Lease}.
     *
     * @param settledIn the client has handed over every record from before this epoch
     * @param wantCovered a version that the client is waiting to see covered, or 0; the highest of all asks for one snapshot
     * @param writesEnded the client will send no write again that was stamped with this version or a lower one
     */
    @Tag(16)
    record Heartbeat(long client, int lanes, int settledIn, long wantCovered, long writesEnded, RecordFolder folder)
            implements Message {}

    /**
     * What a client needs to send requests. The controller also sends one unasked when it changes.
     *
     * @param number rises with each grant of an epoch and starts the client's request ids, so a reused lane's only rise
     * @param open whether the switch serves this epoch yet
     * @param covered the servers have every absorbed write of this epoch up to this version
     * @param progress rises while the controller is writing back
     */
    @Tag(17)
    record Lease(
            long client,
            int epoch,
            int number,
            int firstLane,
            boolean open,
            long covered,
            long progress,
            int inlineWidth,
            Partitioning partitioning)
            implements Message {}

    /** Gives up records kept from an earlier epoch. {@link Done} means that their servers have them. */
    @Tag(18)
    record HandOver(List<SlotRecord> records) implements Message {}

    /** Only a client that holds no record any more may send this. */
    @Tag(19)
    record Leave(long client) implements Message {}

    /** Takes a snapshot and keeps it until the client leaves. The reply is {@link Held}. */
    @Tag(20)
    record Hold(long client) implements Message {}

    @Tag(21)
    record Held(long cut) implements Message {}

    /** Reads one page of the held snapshot's slots. The reply is {@link HeldSlots}, and empty at the end. */
    @Tag(22)
    record ReadHeldSlots(long cut, int offset) implements Message {}

    @Tag(23)
    record HeldSlots(List<SlotRecord> records) implements Message {}

    // From a role to a client that it does not know yet, and back.

    /**
     * Asks a client to show the token. The seal on any other message proves too little, since it may be a copy.
     *
     * @param role the asker's address. A client answers no challenge that someone else passes on
     * @param nonce is drawn anew each time that the role starts
     * @param address the client's, as the role sees it
     */
    @Tag(24)
    record Challenge(long role, long nonce, long address, long client) implements Message {}

    @Tag(25)
    record Proof(Challenge challenge) implements Message {}

    // From a scanning client to the controller.

    /**
     * Asks which keys of a range may be newer in a slot than in a page that was read once the servers had every write
     * up to {@code covered}. The reply is {@link CachedKeys} or {@link ScanAgain}.
     *
     * @param through the range's last key, or empty if it has no end
     */
    @Tag(26)
    record ReadCachedKeys(long covered, Blob from, Blob through, int limit) implements Message {}

    /** {@code next} is the first such key after these, in the range or beyond it, or empty if there is none. */
    @Tag(27)
    record CachedKeys(List<Blob> keys, Blob next) implements Message {}

    /**
     * The controller no longer knows which keys had slots that long ago. The servers now have up to {@code covered}.
     */
    @Tag(28)
    record ScanAgain(long covered) implements Message {}

    // From whoever replays the files of dead clients to the controller, besides HandOver and ReadHolders.

    /** Empty at the end. */
    @Tag(29)
    record HolderStates(List<HolderState> holders) implements Message {}

    /**
     * @param awaited the switch stays closed until its records have been handed over
     * @param heard its lease has not run out
     */
    record HolderState(RecordHolder holder, boolean awaited, boolean heard) {}

    /** That client's records have been handed over, or are given up. The reply is {@link Done}. */
    @Tag(30)
    record Replayed(long client) implements Message {}

    // From anyone to a role that runs as a process.

    /**
     * Changes nothing. The reply is a {@link RoleStatus}.
     *
     * @param padding makes the request as long as any reply, so that a forged sender gains nothing
     */
    @Tag(31)
    record ReadStatus(int firstCounter, Blob padding) implements Message {}

    /**
     * One page of a role's status.
     *
     * @param fingerprint stands for the release and the settings that the roles of a cluster share
     * @param notReadyReason why the role is not ready, or empty if it is
     */
    @Tag(32)
    record RoleStatus(
            String kind,
            int index,
            long fingerprint,
            long pid,
            long listeningNanos,
            String notReadyReason,
            int counterCount,
            List<Count> counters)
            implements Message {}

    /** One counter in a {@link RoleStatus}. */
    record Count(String name, long value) {}
}
