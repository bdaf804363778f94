package io.reachbench.runtime.cluster;

import io.reachbench.api.Role;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Stands in front of a role's node and answers status requests itself, so that none waits in the role's queues. */
public final class StatusHandler implements Node {
    private static final Blob PADDING = Blob.of(new byte[1400]);
    private static final int MIN_REQUEST_BYTES = request(0, 0).length;
    private static final int MAX_COUNTER_BYTES = 900;
    private static final int COUNT_OVERHEAD_BYTES = 12;
    private static final int MAX_OBSTACLE_BYTES = 380;
    private static final long PID = ProcessHandle.current().pid();

    private final Node node;
    private final Role role;
    private final long fingerprint;
    private final Supplier<String> obstacle;
    private final Environment environment;
    private final long listeningSince;

    /** {@code obstacle} says, on the node's thread, why the role is not ready, and is empty if it is. */
    public StatusHandler(
            Node node,
            Role role,
            long fingerprint,
            Supplier<String> obstacle,
            long listeningSince,
            Environment environment) {
        this.node = node;
        this.role = role;
        this.fingerprint = fingerprint;
        this.obstacle = obstacle;
        this.listeningSince = listeningSince;
        this.environment = environment;
    }

    static byte[] request(long id, int firstCounter) {
        return MessageCodec.encode(id, new Message.ReadStatus(firstCounter, PADDING));
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        if (length >= MIN_REQUEST_BYTES && MessageCodec.decode(datagram, length) instanceof Message.ReadStatus read) {
            MessageCodec.send(MessageCodec.id(datagram), status(read.firstCounter()), from, environment.transport());
        } else {
            node.receive(from, datagram, length);
        }
    }

    @Override
    public long tick() {
        return node.tick();
    }

    private Message status(int firstCounter) {
        List<Map.Entry<String, Long>> all = List.copyOf(role.counters().entrySet());
        List<Message.Count> page = new ArrayList<>();
        int bytes = 0;
        for (int i = Math.max(0, firstCounter); i < all.size(); i++) {
            bytes += all.get(i).getKey().getBytes(StandardCharsets.UTF_8).length + COUNT_OVERHEAD_BYTES;
            if (bytes > MAX_COUNTER_BYTES) {
                break;
            }
            page.add(new Message.Count(all.get(i).getKey(), all.get(i).getValue()));
        }
        byte[] why = obstacle.get().getBytes(StandardCharsets.UTF_8);
        return new Message.RoleStatus(
                role.kind(),
                role.index(),
                fingerprint,
                PID,
                environment.clock().nanos() - listeningSince,
                Blob.of(why, 0, Math.min(why.length, MAX_OBSTACLE_BYTES)).toString(),
                all.size(),
                page);
    }
}
