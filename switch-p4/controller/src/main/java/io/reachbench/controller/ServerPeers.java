package io.reachbench.controller;

import io.reachbench.api.RunFailedException;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.ControlPeer;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.SlotRecord;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.partition.Partitioning;
import io.reachbench.protocol.partition.TokenRange;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The servers, with the shares that they reported. Write-backs go straight to them, so they work with the switch closed. */
final class ServerPeers {
    private final List<ControlPeer> peers;
    private final List<TokenRange> shares;
    private final PartitionLayout layout;
    private final ControllerCounters counters;
    private long lastCut;
    private int unwritten;

    ServerPeers(List<ControlPeer> peers, List<TokenRange> shares, ControllerCounters counters) {
        this.peers = peers;
        this.shares = shares;
        this.counters = counters;
        Partitioning partitioning = shares.get(0).partitioning();
        long next = 0;
        for (int i = 0; i < shares.size(); i++) {
            TokenRange share = shares.get(i);
            if (share.server() != i
                    || share.firstToken() != next
                    || !share.partitioning().equals(partitioning)
                    || partitioning.servers() != shares.size()) {
                throw new RunFailedException("server " + i + " holds a partition of other data than the rest:"
                        + " start every role from the same cluster file and data");
            }
            next = share.lastToken() + 1;
        }
        layout = new PartitionLayout(
                partitioning, shares.stream().map(TokenRange::firstToken).toList());
    }

    List<TokenRange> shares() {
        return shares;
    }

    Partitioning partitioning() {
        return layout.partitioning();
    }

    /** The one that stores the {@link RecordHolders}. */
    ControlPeer first() {
        return peers.get(0);
    }

    /** Names the first server that refuses what it is asked, with its reason, if any does. */
    @Nullable
    String refusal() {
        for (int server = 0; server < peers.size(); server++) {
            if (peers.get(server).refuses()) {
                return "server " + server + " " + peers.get(server).problem();
            }
        }
        return null;
    }

    /** The write-backs that have been asked for and not acknowledged. */
    int unwritten() {
        return unwritten;
    }

    /** Runs {@code then} once the record, or a higher one, is as durable as the server's log makes it. */
    void writeBack(SlotRecord record, Runnable then) {
        unwritten++;
        homeOf(record.key()).ask(new Message.WriteBack(lastCut, record), Message.Done.class, done -> {
            unwritten--;
            counters.writeBacks.increment();
            then.run();
        });
    }

    /** As the other, for one piece. {@code wantsMore} is given the offset of the piece that the server needs next. */
    void writeBack(Message.Piece piece, IntConsumer wantsMore, Runnable then) {
        unwritten++;
        homeOf(piece.key()).ask(new Message.WriteBackPiece(lastCut, piece), Message.Transferred.class, reply -> {
            unwritten--;
            if (reply instanceof Message.WantPiece want) {
                wantsMore.accept(want.offset());
            } else {
                counters.writeBacks.increment();
                then.run();
            }
        });
    }

    /** A piece of a server's first copy from that key on, if it has any. */
    void readCopy(int server, Blob from, int offset, Consumer<Optional<Message.Piece>> then) {
        peers.get(server)
                .ask(
                        new Message.ReadCopy(from, offset),
                        Message.Transferred.class,
                        reply -> then.accept(
                                reply instanceof Message.Piece piece ? Optional.of(piece) : Optional.empty()));
    }

    private ControlPeer homeOf(Blob key) {
        return peers.get(layout.serverOf(key.array(), key.length()));
    }

    /** Has every server take its part of the snapshot. Later write-backs carry the cut, so none is included in it. */
    void takeSnapshot(long cut, long keep, Runnable then) {
        lastCut = cut;
        askAll(new Message.TakeSnapshot(cut, keep), then);
    }

    /** Runs {@code then} once every server has done what the message asks. */
    void askAll(Message message, Runnable then) {
        Countdown.forEach(peers, (peer, end) -> peer.ask(message, Message.Done.class, done -> end.run()), then);
    }
}
