package io.reachbench.protocol.batch;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.net.Address;
import io.reachbench.net.Counters;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ClientCheckTest {
    private static final long SERVER = Address.LOOPBACK + 1;
    private static final long CLIENT = Address.LOOPBACK + 2;
    private static final long OTHER = Address.LOOPBACK + 3;

    private final SplittableRandom random = new SplittableRandom(1);
    private final List<Message> said = new ArrayList<>();
    private int served;
    private ClientCheck check = boot();

    @Test
    void aProofAdmitsOneClientAtOneAddress() {
        Message.Proof proof = join(CLIENT, 7);
        assertThat(isServed(CLIENT, 7)).isTrue();

        send(OTHER, proof);

        assertThat(isServed(OTHER, 7)).isFalse();
        assertThat(isServed(CLIENT, 8)).as("the next owner of the port").isFalse();
    }

    @Test
    void aRestartedServerWantsANewProof() {
        Message.Proof old = join(CLIENT, 7);
        check = boot();

        send(CLIENT, old);
        assertThat(isServed(CLIENT, 7)).isFalse();

        join(CLIENT, 7);
        assertThat(isServed(CLIENT, 7)).isTrue();
    }

    private Message.Proof join(long from, long client) {
        assertThat(isServed(from, client)).isFalse();
        Message.Proof proof = new Message.Proof((Message.Challenge) said.get(said.size() - 1));
        send(from, proof);
        assertThat(said).last().isEqualTo(new Message.Done());
        return proof;
    }

    private void send(long from, Message message) {
        byte[] datagram = MessageCodec.encode(0, message);
        check.receive(from, datagram, datagram.length);
    }

    private boolean isServed(long from, long client) {
        int before = served;
        new Frame()
                .start(Frame.BATCH, 0, 0, client, 1)
                .send(new Bytes(), SERVER, (to, data, offset, length) -> check.receive(from, data, length));
        return served > before;
    }

    private ClientCheck boot() {
        Node server = new Node() {
            @Override
            public void receive(long from, byte[] datagram, int length) {
                served++;
            }

            @Override
            public long tick() {
                return NEVER;
            }
        };
        Transport transport = (to, data, offset, length) -> said.add(MessageCodec.decode(data, length));
        return new ClientCheck(server, SERVER, new Environment(transport, () -> 0, random, new Counters()));
    }
}
