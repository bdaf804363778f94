package io.reachbench.controller;

import io.reachbench.api.RunFailedException;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.ControlPeer;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.SlotRecord;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.protocol.partition.Partitioning;
import io.reachbench.protocol.partition.TokenRange;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The servers, with the shares that they reported. Write-backs go straight to them, so a closed switch is no bar. */
final class ServerPeers {
    private final List<ControlPeer> peers;
    private final List<TokenRange> shares;
    private final long[] signedFirstTokens;
    private final ControllerCounters tally;
    private long lastCut;
    private int unwritten;

    ServerPeers(List<ControlPeer> peers, List<TokenRange> shares, ControllerCounters tally) {
        this.peers = peers;
        this.shares = shares;
        this.tally = tally;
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
        signedFirstTokens = shares.stream()
                .mapToLong(share -> share.firstToken() ^ Long.MIN_VALUE)
                .toArray();
    }

    List<TokenRange> shares() {
        return shares;
    }

    Partitioning partitioning() {
        return shares.get(0).partitioning();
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
        owner(record.key()).ask(new Message.WriteBack(lastCut, record), Message.Done.class, done -> {
            unwritten--;
            tally.writeBacks.increment();
            then.run();
        });
    }

    /** Has every server take its part of the snapshot. Later write-backs bear the cut, so none can get into it. */
    void takeSnapshot(long cut, long keep, Countdown all) {
        lastCut = cut;
        for (ControlPeer peer : peers) {
            Runnable taken = all.add();
            peer.ask(new Message.TakeSnapshot(cut, keep), Message.Done.class, done -> taken.run());
        }
    }

    private ControlPeer owner(Blob key) {
        long token = partitioning().token(key.array(), key.length(), KeyDigest.high(key.array(), key.length()));
        int found = Arrays.binarySearch(signedFirstTokens, token ^ Long.MIN_VALUE);
        return peers.get(found >= 0 ? found : -found - 2);
    }
}
