package io.reachbench.protocol.batch;

import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;

/**
 * Wraps a server that takes batches, and passes on only those of clients that have answered a challenge.
 * The answer is a control message, so it arrives only with the token's seal.
 *
 * <p>A client is known by its address and its random number together, so whoever takes its port after it gains nothing.
 * Nothing is stored: after a restart, each client is challenged again.
 */
public final class ClientCheck implements Node {
    /** When there are more, all are forgotten, and those that are still there answer again. */
    private static final int MAX_CLIENTS = 16_384;

    private final Node server;
    private final long address;
    private final long nonce;
    private final Transport transport;
    private final LongObjectMap<Long> clientsByAddress = new LongObjectHashMap<>();
    private final Frame frame = new Frame();
    private final Counter challenges;

    /** @param address the server's own, as its clients know it */
    public ClientCheck(Node server, long address, Environment environment) {
        this.server = server;
        this.address = address;
        nonce = environment.random().nextLong();
        transport = environment.transport();
        challenges = environment.counters().declare(Metrics.CHALLENGES);
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        if (!frame.parse(datagram, length)) {
            if (MessageCodec.decode(datagram, length) instanceof Message.Proof proof) {
                admit(from, proof.challenge());
            } else {
                server.receive(from, datagram, length);
            }
        } else if ((frame.kind() & ~Frame.REPLY) == Frame.PROBE || isAdmitted(from, frame.client())) {
            // A probe's answer says who leads, and nothing else.
            server.receive(from, datagram, length);
        } else if (frame.isFirst()) {
            challenges.increment();
            MessageCodec.send(0, challenge(from, frame.client()), from, transport);
        }
    }

    @Override
    public long tick() {
        return server.tick();
    }

    @Override
    public void close() {
        server.close();
    }

    private boolean isAdmitted(long from, long client) {
        Long known = clientsByAddress.get(from);
        return known != null && known == client;
    }

    private Message.Challenge challenge(long from, long client) {
        return new Message.Challenge(address, nonce, from, client);
    }

    private void admit(long from, Message.Challenge answered) {
        if (answered.equals(challenge(from, answered.client())) && !isAdmitted(from, answered.client())) {
            if (clientsByAddress.size() == MAX_CLIENTS) {
                clientsByAddress.clear();
            }
            clientsByAddress.put(from, Long.valueOf(answered.client()));
            MessageCodec.send(0, new Message.Done(), from, transport);
        }
    }
}
