package io.reachbench.runtime.cluster;

import io.reachbench.api.Role;
import io.reachbench.net.Clock;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.meter.ProcessMeter;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.NodeDecorator;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Wraps a role's node and answers status requests itself, so that none waits in the role's queues. */
public record StatusHandler(
        Node node,
        Role role,
        long fingerprint,
        Supplier<String> notReadyReason,
        long listeningSince,
        Environment environment)
        implements Node {
    private static final Blob PADDING = Blob.of(new byte[1400]);
    private static final int MIN_REQUEST_BYTES = request(0, 0).length;
    private static final int MAX_COUNTER_BYTES = 900;
    private static final int COUNT_OVERHEAD_BYTES = 12;
    private static final int MAX_REASON_BYTES = 380;
    private static final long PID = ProcessHandle.current().pid();

    /** For roles whose sockets are about to be bound. The first role also reports on the process. */
    public static NodeDecorator decorator(long fingerprint) {
        long now = Clock.SYSTEM.nanos();
        ProcessMeter process = new ProcessMeter();
        AtomicBoolean reported = new AtomicBoolean();
        return (node, role, notReadyReason, endpoint) -> {
            if (!reported.getAndSet(true)) {
                endpoint.counters().include(process::read);
            }
            return new StatusHandler(node, role, fingerprint, notReadyReason, now, Host.environment(endpoint));
        };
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
        byte[] why = notReadyReason.get().getBytes(StandardCharsets.UTF_8);
        return new Message.RoleStatus(
                role.kind(),
                role.index(),
                fingerprint,
                PID,
                environment.clock().nanos() - listeningSince,
                Blob.of(why, 0, Math.min(why.length, MAX_REASON_BYTES)).toString(),
                all.size(),
                page);
    }
}
