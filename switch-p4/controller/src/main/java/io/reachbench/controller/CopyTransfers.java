package io.reachbench.controller;

import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.Message;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Brings the copies that servers hold for other partitions to their homes, a piece at a time. */
final class CopyTransfers {
    /** A home keeps a record in memory until it has every piece. */
    private static final int MAX_IN_PIECES = 8;

    private final ServerPeers servers;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private int inPieces;

    CopyTransfers(ServerPeers servers) {
        this.servers = servers;
    }

    /** Runs {@code then} once the home has the server's copy of this key, or at once if there is none. */
    void bringHome(int server, Blob key, Runnable then) {
        read(server, key, 0, first -> begin(server, first, then), then);
    }

    /** The same for every copy on every server. */
    void bringAllHome(Runnable then) {
        Countdown.forEach(
                IntStream.range(0, servers.shares().size()).boxed().toList(),
                (server, done) -> bringHomeFrom(server, Blob.EMPTY, done),
                then);
    }

    private void bringHomeFrom(int server, Blob from, Runnable then) {
        servers.readCopy(
                server,
                from,
                0,
                reply -> reply.ifPresentOrElse(
                        first -> {
                            Blob next = Blob.of(Arrays.copyOf(
                                    first.key().array(), first.key().length() + 1));
                            begin(server, first, () -> bringHomeFrom(server, next, then));
                        },
                        then));
    }

    private void begin(int server, Message.Piece first, Runnable then) {
        if (first.totalBytes() <= Message.Piece.MAX_BYTES) {
            forward(server, first, then);
            return;
        }
        waiting.add(() -> forward(server, first, () -> {
            inPieces--;
            startWaiting();
            then.run();
        }));
        startWaiting();
    }

    private void startWaiting() {
        while (inPieces < MAX_IN_PIECES && !waiting.isEmpty()) {
            inPieces++;
            waiting.remove().run();
        }
    }

    /** The home says which piece it needs next, so a copy that changes meanwhile is sent again from its start. */
    private void forward(int server, Message.Piece piece, Runnable then) {
        servers.writeBack(
                piece, offset -> read(server, piece.key(), offset, next -> forward(server, next, then), then), then);
    }

    private void read(int server, Blob key, int offset, Consumer<Message.Piece> found, Runnable missing) {
        servers.readCopy(
                server,
                key,
                offset,
                reply -> reply.filter(piece -> piece.key().equals(key)).ifPresentOrElse(found, missing));
    }
}
