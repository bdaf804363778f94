package io.reachbench.client.udp;

import io.reachbench.api.Bytes;
import io.reachbench.net.control.Message;
import io.reachbench.net.control.MessageCodec;
import io.reachbench.net.partition.Layout;
import io.reachbench.net.partition.Share;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Learns from the servers which keys each stores. Range boundaries are kept with the data, so only they can know. */
final class Shares {
    private final @Nullable Share[] known;
    private @Nullable Layout layout;

    Shares(int servers) {
        known = new Share[servers];
    }

    /** Null until every server has been heard. */
    @Nullable
    Layout layout() {
        return layout;
    }

    int firstUnknown() {
        return Arrays.asList(known).indexOf(null);
    }

    /** Returns false if {@code message} is not that server's share. */
    boolean learn(int server, Bytes message) {
        if (!(MessageCodec.decode(message.array(), message.length()) instanceof Message.ServerState state)
                || state.share().server() != server
                || state.share().partitioning().servers() != known.length) {
            return false;
        }
        known[server] = state.share();
        if (layout == null && firstUnknown() < 0) {
            layout = new Layout(
                    state.share().partitioning(),
                    Arrays.stream(known)
                            .map(share -> Objects.requireNonNull(share).firstToken())
                            .toList());
        }
        return true;
    }
}
