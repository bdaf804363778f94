package io.reachbench.client.batch;

import io.reachbench.api.Settings;
import io.reachbench.net.Address;
import io.reachbench.net.Environment;
import io.reachbench.protocol.batch.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Exchanges with servers that each own one partition. */
final class FixedExchanges extends Exchanges {
    private final List<Long> servers;

    FixedExchanges(
            Settings settings,
            List<Long> servers,
            PartitionConnection[] connections,
            BatchClient owner,
            Environment environment) {
        super(settings, connections, owner, environment);
        this.servers = servers;
    }

    @Override
    int serverAt(long address, int partition) {
        return address == servers.get(partition) ? partition : -1;
    }

    @Override
    long destination(PartitionConnection connection) {
        return servers.get(connection.partition);
    }

    @Override
    void transmit(OutstandingBatch batch, long now) {
        send(batch, batch.kind, batch.message, destination(batch.connection));
    }

    @Override
    void arrived(int server, Frame frame, byte[] datagram, @Nullable OutstandingBatch batch) {
        if (batch != null && batch.reply.add(frame.content(datagram))) {
            finish(batch, frame.outcome(), frame.session());
        }
    }

    @Override
    String noReplyReason(PartitionConnection connection) {
        return "no reply from server " + connection.partition + " at " + Address.text(servers.get(connection.partition))
                + " " + retries;
    }
}
