package io.reachbench.client.udp;

import io.reachbench.api.Bytes;
import io.reachbench.api.Settings;
import io.reachbench.net.Address;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.net.batch.Frame;
import java.util.List;

/** Sends batches until they are answered or out of retries, and matches the replies by lane and id. */
final class Exchanges {
    /** Hears how each batch ends. Its lane is freed afterwards. */
    interface Listener {
        /** Returns false if the reply is malformed, which leaves the batch outstanding. */
        boolean replied(Batch batch, Frame reply, Bytes message);

        void unanswered(Batch batch, String cause);
    }

    private final List<Long> servers;
    private final Link[] links;
    private final Listener listener;
    private final Transport transport;
    private final Clock clock;
    private final long client;
    private final Retries retries;
    private final Frame out = new Frame();
    private final Frame in = new Frame();
    private final Counter malformed;
    private final Counter strangers;
    private int datagramsInFlight;
    private long lastId;
    private long nextSweep = Node.NEVER;

    Exchanges(Settings settings, List<Long> servers, Link[] links, Listener listener, Environment environment) {
        this.servers = servers;
        this.links = links;
        this.listener = listener;
        transport = environment.transport();
        clock = environment.clock();
        client = environment.random().nextLong();
        retries = new Retries(settings, environment.counters());
        malformed = environment.counters().declare("malformed");
        strangers = environment.counters().declare("fromStrangers");
        for (Link link : links) {
            link.obstacle = noReply(link);
        }
    }

    void start(Batch batch, int kind, int expectedReplyBytes) {
        batch.kind = kind;
        batch.id = ++lastId;
        batch.session = batch.link.session;
        batch.sends = 0;
        batch.datagrams = Frame.datagrams(Math.max(batch.message.length(), expectedReplyBytes));
        datagramsInFlight += batch.datagrams;
        send(batch, clock.nanos());
    }

    int datagramsInFlight() {
        return datagramsInFlight;
    }

    long nextSweep() {
        return nextSweep;
    }

    void receive(long from, byte[] datagram, int length) {
        if (!in.parse(datagram, length) || in.partition() >= links.length) {
            malformed.increment();
            return;
        } else if (from != servers.get(in.partition())) {
            strangers.increment();
            return;
        }
        List<Batch> lanes = links[in.partition()].lanes;
        Batch batch = in.client() == client && in.lane() < lanes.size() ? lanes.get(in.lane()) : null;
        if (batch == null
                || batch.id == 0
                || in.kind() != (batch.kind | Frame.REPLY)
                || retries.isLate(in.id(), batch.id)) {
            retries.noteLateReply(in.isFirst());
        } else if (batch.reply.add(in, datagram)) {
            if (listener.replied(batch, in, batch.reply.message())) {
                release(batch);
            } else {
                malformed.increment();
            }
        }
    }

    /** Resends what is overdue, or gives it up. */
    void sweep() {
        long now = clock.nanos();
        if (now < nextSweep) {
            return;
        }
        nextSweep = Node.NEVER;
        for (Link link : links) {
            for (Batch batch : link.lanes) {
                if (batch.id == 0) {
                    continue;
                } else if (batch.deadline > now) {
                    nextSweep = Math.min(nextSweep, batch.deadline);
                } else if (retries.mayResend(batch.sends)) {
                    send(batch, now);
                } else {
                    listener.unanswered(batch, noReply(link));
                    release(batch);
                }
            }
        }
        nextSweep = Math.max(nextSweep, retries.earliestSweep(now));
    }

    private void send(Batch batch, long now) {
        batch.sends++;
        batch.deadline = retries.deadline(now);
        nextSweep = Math.min(nextSweep, batch.deadline);
        out.start(batch.kind, batch.link.partition, batch.lane, client, batch.id)
                .session(batch.session)
                .send(batch.message, servers.get(batch.link.partition), transport);
    }

    private void release(Batch batch) {
        datagramsInFlight -= batch.datagrams;
        batch.link.release(batch);
    }

    private String noReply(Link link) {
        return "no reply from server " + link.partition + " at " + Address.text(servers.get(link.partition)) + " "
                + retries;
    }
}
