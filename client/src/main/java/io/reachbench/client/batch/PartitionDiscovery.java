package io.reachbench.client.batch;

import io.reachbench.api.Bytes;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.partition.TokenRange;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Learns from the servers which keys each stores. Range boundaries are kept with the data, so only they can know. */
final class PartitionDiscovery {
    private final @Nullable TokenRange[] known;
    private @Nullable PartitionLayout layout;

    PartitionDiscovery(int servers) {
        known = new TokenRange[servers];
    }

    /** Null until every server has been heard. */
    @Nullable
    PartitionLayout layout() {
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
            layout = new PartitionLayout(
                    state.share().partitioning(),
                    Arrays.stream(known)
                            .map(share -> Objects.requireNonNull(share).firstToken())
                            .toList());
        }
        return true;
    }
}
