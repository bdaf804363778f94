package io.reachbench.client.batch;

import io.reachbench.api.Bytes;
import io.reachbench.api.Settings;
import io.reachbench.client.request.Retries;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.protocol.batch.Frame;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends batches until they are answered or out of retries, and matches the replies by lane and id. */
abstract class Exchanges {
    final PartitionConnection[] connections;
    final Retries retries;
    final Clock clock;

    private final BatchClient owner;
    private final Transport transport;
    private final long client;
    private final Frame out = new Frame();
    private final Frame in = new Frame();
    private final Counter malformed;
    private final Counter strangers;
    private int datagramsInFlight;
    private long lastId;
    private long nextSweep = Node.NEVER;

    Exchanges(Settings settings, PartitionConnection[] connections, BatchClient owner, Environment environment) {
        this.connections = connections;
        this.owner = owner;
        transport = environment.transport();
        clock = environment.clock();
        client = environment.random().nextLong();
        retries = new Retries(settings, environment.counters());
        malformed = environment.counters().declare(Metrics.MALFORMED);
        strangers = environment.counters().declare(Metrics.FROM_STRANGERS);
    }

    /** The number of the server at this address, or -1 if it does not serve that partition. */
    abstract int serverAt(long address, int partition);

    /** The address to which a partition's batches go at present. */
    abstract long destination(PartitionConnection connection);

    /** Sends a batch, for the first time or again, to where it belongs. */
    abstract void transmit(OutstandingBatch batch, long now);

    /** Takes a datagram of a server's. {@code batch} is the one that it answers, if that is still outstanding. */
    abstract void arrived(int server, Frame frame, byte[] datagram, @Nullable OutstandingBatch batch);

    /** Why this partition does not answer, as far as is known. */
    abstract String noReplyReason(PartitionConnection connection);

    /** Does any other work that is due, and returns when there will be more. */
    long tick() {
        return nextSweep;
    }

    final void start(OutstandingBatch batch, int kind, int expectedReplyBytes) {
        batch.kind = kind;
        batch.id = ++lastId;
        batch.session = batch.connection.session;
        batch.sends = 0;
        batch.datagrams = Frame.datagrams(Math.max(batch.message.length(), expectedReplyBytes));
        datagramsInFlight += batch.datagrams;
        attempt(batch, clock.nanos());
    }

    final int datagramsInFlight() {
        return datagramsInFlight;
    }

    final void receive(long from, byte[] datagram, int length) {
        if (!in.parse(datagram, length)) {
            receiveControl(from, MessageCodec.decode(datagram, length));
            return;
        } else if (in.partition() >= connections.length || (in.kind() & Frame.REPLY) == 0) {
            malformed.increment();
            return;
        }
        int server = serverAt(from, in.partition());
        if (server < 0) {
            strangers.increment();
            return;
        }
        List<OutstandingBatch> lanes = connections[in.partition()].lanes;
        OutstandingBatch batch = in.client() == client && in.lane() < lanes.size() ? lanes.get(in.lane()) : null;
        boolean isProbe = in.kind() == (Frame.PROBE | Frame.REPLY);
        if (batch == null
                || batch.id == 0
                || (!isProbe && in.kind() != (batch.kind | Frame.REPLY))
                || retries.isLate(in.id(), batch.id)) {
            batch = null;
            if (!isProbe) {
                retries.noteLateReply(in.isFirst());
            }
        }
        arrived(server, in, datagram, batch);
    }

    /** Resends what is overdue, or gives it up. */
    final void sweep() {
        long now = clock.nanos();
        if (now < nextSweep) {
            return;
        }
        nextSweep = Node.NEVER;
        for (PartitionConnection connection : connections) {
            for (OutstandingBatch batch : connection.lanes) {
                if (batch.id == 0) {
                    continue;
                }
                if (batch.deadline > now) {
                    nextSweep = Math.min(nextSweep, batch.deadline);
                } else if (retries.mayResend(batch.sends)) {
                    attempt(batch, now);
                } else {
                    owner.unanswered(batch, noReplyReason(connection));
                    release(batch);
                }
            }
        }
        nextSweep = Math.max(nextSweep, retries.earliestSweep(now));
    }

    /** Sends a message under the batch's lane and id. */
    final void send(OutstandingBatch batch, int kind, Bytes message, long to) {
        out.start(kind, batch.connection.partition, batch.lane, client, batch.id)
                .session(batch.session)
                .send(message, to, transport);
    }

    /** Ends a batch with the reply that it has assembled. */
    final void finish(OutstandingBatch batch, int outcome, long session) {
        if (owner.replied(batch, outcome, session, batch.reply.message())) {
            release(batch);
        } else {
            malformed.increment();
        }
    }

    /** A server drops what it is sent until this client has shown it the token, and then says so. */
    private void receiveControl(long from, @Nullable Message message) {
        if (message instanceof Message.Challenge challenge) {
            if (challenge.role() == from && challenge.client() == client) {
                MessageCodec.send(0, new Message.Proof(challenge), from, transport);
            }
        } else if (message instanceof Message.Done) {
            for (PartitionConnection connection : connections) {
                if (destination(connection) == from) {
                    connection.lanes.stream()
                            .filter(batch -> batch.id != 0)
                            .forEach(batch -> transmit(batch, clock.nanos()));
                }
            }
        } else {
            malformed.increment();
        }
    }

    private void attempt(OutstandingBatch batch, long now) {
        batch.sends++;
        batch.deadline = retries.deadline(now);
        nextSweep = Math.min(nextSweep, batch.deadline);
        transmit(batch, now);
    }

    private void release(OutstandingBatch batch) {
        datagramsInFlight -= batch.datagrams;
        batch.connection.release(batch);
    }
}
