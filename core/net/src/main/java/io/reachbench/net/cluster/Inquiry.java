package io.reachbench.net.cluster;

import io.reachbench.api.RunFailedException;
import io.reachbench.net.Address;
import io.reachbench.net.Clock;
import io.reachbench.net.Transport;
import io.reachbench.net.control.Message;
import io.reachbench.net.control.MessageCodec;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Asks roles for their status, all at once, and waits for the answers. */
public final class Inquiry {
    /**
     * What a role said.
     *
     * @param listeningSince by this process's {@link Clock#SYSTEM}; early by no more than the request's journey
     * @param obstacle why it is not ready, or empty if it is
     */
    public record Answer(
            String kind,
            int index,
            long fingerprint,
            long pid,
            long listeningSince,
            String obstacle,
            Map<String, Long> counters) {}

    private record Question(Site site, long sentAt) {}

    private static final long RESEND_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int WAIT_MILLIS = 10;
    private static final int MAX_COUNTERS = 1000;
    private static final int RECEIVE_BUFFER_BYTES = 1 << 20;

    private final DatagramSocket socket;
    private final Map<Long, Question> asked = new HashMap<>();
    private final Map<Site, Map<String, Long>> incomplete = new LinkedHashMap<>();
    private final Map<Site, Answer> answers = new HashMap<>();

    private Inquiry(DatagramSocket socket) {
        this.socket = socket;
    }

    /** The answers of those that gave one within {@code patience}. */
    public static Map<Site, Answer> ask(List<Site> sites, Duration patience) {
        if (sites.isEmpty()) {
            return Map.of();
        }
        try (DatagramSocket socket = new DatagramSocket(
                Address.toSocketAddress(Addresses.facing(sites.get(0).address())))) {
            socket.setSoTimeout(WAIT_MILLIS);
            socket.setReceiveBufferSize(RECEIVE_BUFFER_BYTES);
            return new Inquiry(socket).collect(sites, patience);
        } catch (IOException e) {
            throw new RunFailedException("cannot ask the roles for their status: " + e.getMessage(), e);
        }
    }

    private Map<Site, Answer> collect(List<Site> sites, Duration patience) throws IOException {
        sites.forEach(site -> incomplete.put(site, new LinkedHashMap<>()));
        for (long waited = 0; waited < patience.toNanos() && !incomplete.isEmpty(); waited += RESEND_NANOS) {
            incomplete.keySet().forEach(this::send);
            long resendAt = Clock.SYSTEM.nanos() + RESEND_NANOS;
            while (!incomplete.isEmpty() && Clock.SYSTEM.nanos() < resendAt) {
                receive();
            }
        }
        return answers;
    }

    private void send(Site site) {
        long id = asked.size();
        byte[] request =
                StatusDesk.request(id, incomplete.getOrDefault(site, Map.of()).size());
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
        if (MessageCodec.decode(packet.getData(), packet.getLength()) instanceof Message.RoleStatus status) {
            Question question = asked.get(MessageCodec.id(packet.getData()));
            if (question != null
                    && Address.toSocketAddress(question.site().address()).equals(packet.getSocketAddress())) {
                accept(question, status);
            }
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
                            status.obstacle(),
                            counters));
        } else if (counters.size() > known) {
            send(question.site());
        }
    }
}
