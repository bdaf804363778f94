package io.reachbench.runtime.cluster;

import io.reachbench.api.RunFailedException;
import io.reachbench.net.Address;
import io.reachbench.net.Clock;
import io.reachbench.net.Transport;
import io.reachbench.net.auth.MessageAuthenticator;
import io.reachbench.net.auth.Token;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.runtime.threads.ClientSocket;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Asks roles for their status, all at once, and waits for the answers. */
public final class StatusClient {
    /**
     * What a role said.
     *
     * @param listeningSince by this process's {@link Clock#SYSTEM}; early by no more than the request's delay
     * @param notReadyReason why it is not ready, or empty if it is
     */
    public record Answer(
            String kind,
            int index,
            long fingerprint,
            long pid,
            long listeningSince,
            String notReadyReason,
            Map<String, Long> counters) {}

    /**
     * What came of asking.
     *
     * @param refusing those that have another token than ours
     */
    public record Outcome(Map<Site, Answer> answers, Set<Site> refusing) {}

    private record Question(Site site, long sentAt) {}

    private static final long RESEND_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int WAIT_MILLIS = 10;
    private static final int MAX_COUNTERS = 1000;
    private static final int RECEIVE_BUFFER_BYTES = 1 << 20;

    private final DatagramSocket socket;
    private final Map<Long, Question> asked = new HashMap<>();
    private final Map<Site, Map<String, Long>> incomplete = new LinkedHashMap<>();
    private final Map<Site, Answer> answers = new HashMap<>();

    private final Set<Site> refusing = new HashSet<>();
    private final MessageAuthenticator authenticator;

    private StatusClient(DatagramSocket socket, Token token) {
        authenticator = new MessageAuthenticator(token);
        this.socket = socket;
    }

    /** The answers of those that gave one within {@code limit}. */
    public static Outcome ask(List<Site> sites, Token token, Duration limit) {
        if (sites.isEmpty()) {
            return new Outcome(Map.of(), Set.of());
        }
        try (DatagramSocket socket = new DatagramSocket(
                Address.toSocketAddress(ClientSocket.facing(sites.get(0).address())))) {
            socket.setSoTimeout(WAIT_MILLIS);
            socket.setReceiveBufferSize(RECEIVE_BUFFER_BYTES);
            return new StatusClient(socket, token).collect(sites, limit);
        } catch (IOException e) {
            throw new RunFailedException("cannot ask the roles for their status: " + e.getMessage(), e);
        }
    }

    private Outcome collect(List<Site> sites, Duration limit) throws IOException {
        sites.forEach(site -> incomplete.put(site, new LinkedHashMap<>()));
        for (long waited = 0; waited < limit.toNanos() && !incomplete.isEmpty(); waited += RESEND_NANOS) {
            incomplete.keySet().forEach(this::send);
            long resendAt = Clock.SYSTEM.nanos() + RESEND_NANOS;
            while (!incomplete.isEmpty() && Clock.SYSTEM.nanos() < resendAt) {
                receive();
            }
        }
        return new Outcome(answers, refusing);
    }

    private void send(Site site) {
        long id = asked.size();
        byte[] plain = StatusHandler.request(
                id, incomplete.getOrDefault(site, Map.of()).size());
        byte[] request = authenticator.seal(plain, 0, plain.length);
        asked.put(id, new Question(site, Clock.SYSTEM.nanos()));
        try {
            socket.send(new DatagramPacket(request, request.length, Address.toSocketAddress(site.address())));
        } catch (IOException unreachable) {
            // To the caller this is one more role that does not answer.
        }
    }

    private void receive() throws IOException {
        DatagramPacket packet = new DatagramPacket(new byte[Transport.MAX_DATAGRAM], Transport.MAX_DATAGRAM);
        try {
            socket.receive(packet);
        } catch (SocketTimeoutException nothingYet) {
            return;
        }
        byte[] datagram = packet.getData();
        int length = authenticator.open(datagram, packet.getLength());
        Question question = asked.get(MessageCodec.id(datagram));
        if (question == null
                || !Address.toSocketAddress(question.site().address()).equals(packet.getSocketAddress())) {
            return;
        }
        if (length == MessageAuthenticator.REFUSAL) {
            incomplete.remove(question.site());
            refusing.add(question.site());
        } else if (MessageCodec.decode(datagram, length) instanceof Message.RoleStatus status) {
            accept(question, status);
        }
    }

    private void accept(Question question, Message.RoleStatus status) {
        Map<String, Long> counters = incomplete.get(question.site());
        if (counters == null) {
            return;
        }
        int known = counters.size();
        status.counters().forEach(count -> counters.put(count.name(), count.value()));
        if (counters.size() >= Math.min(status.counterCount(), MAX_COUNTERS)) {
            incomplete.remove(question.site());
            answers.put(
                    question.site(),
                    new Answer(
                            status.kind(),
                            status.index(),
                            status.fingerprint(),
                            status.pid(),
                            question.sentAt() - status.listeningNanos(),
                            status.notReadyReason(),
                            counters));
        } else if (counters.size() > known) {
            send(question.site());
        }
    }
}
