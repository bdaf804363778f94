package io.reachbench.bindings.replicated;

import io.reachbench.api.Bytes;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.Address;
import io.reachbench.net.Transport;
import io.reachbench.protocol.batch.Frame;
import io.reachbench.runtime.threads.ClientSocket;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.Replication;
import io.reachbench.runtime.topology.RoleKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.io.function.Uncheck;

/** Asks the replicas who leads, from outside any event loop. */
record LeaderQuery(ReplicationDesign design) implements Replication {
    private static final int TIMEOUT_MILLIS = 200;

    @Override
    public int groups() {
        return design.groups();
    }

    @Override
    public SortedMap<Integer, Integer> leaders(AddressBook addresses, List<Integer> asked) {
        List<Long> replicas = addresses.servers();
        SortedMap<Integer, Integer> leaders = new TreeMap<>();
        long[] terms = new long[design.groups()];
        Frame frame = new Frame();
        try (DatagramSocket socket =
                new DatagramSocket(Address.toSocketAddress(ClientSocket.facing(replicas.get(0))))) {
            socket.setSoTimeout(TIMEOUT_MILLIS);
            Transport transport = (to, data, offset, length) ->
                    Uncheck.accept(socket::send, new DatagramPacket(data, offset, length, Address.toSocketAddress(to)));
            for (int group = 0; group < design.groups(); group++) {
                for (int replica : asked) {
                    frame.start(Frame.PROBE, group, 0, 0, 1).send(new Bytes(), replicas.get(replica), transport);
                }
            }
            DatagramPacket packet = new DatagramPacket(new byte[Transport.MAX_DATAGRAM], Transport.MAX_DATAGRAM);
            for (int left = design.groups() * asked.size(); left > 0; left--) {
                socket.receive(packet);
                int sender = replicas.indexOf(Address.of((InetSocketAddress) packet.getSocketAddress()));
                if (sender >= 0
                        && frame.parse(packet.getData(), packet.getLength())
                        && frame.leader() == sender
                        && frame.partition() < terms.length
                        && frame.term() > terms[frame.partition()]) {
                    terms[frame.partition()] = frame.term();
                    leaders.put(frame.partition(), sender);
                }
            }
        } catch (SocketTimeoutException someAreDown) {
            return leaders;
        } catch (IOException | UncheckedIOException e) {
            throw new RunFailedException("cannot ask the replicas who leads: " + e.getMessage(), e);
        }
        return leaders;
    }

    boolean areBalanced(AddressBook addresses) {
        SortedMap<Integer, Integer> leaders =
                leaders(addresses, RoleKind.servers(design.replicas()).indexes());
        return leaders.size() == design.groups()
                && (design.groups() == 1
                        || leaders.entrySet().stream()
                                .allMatch(led -> led.getValue()
                                        .equals(design.succession(led.getKey()).get(0))));
    }
}
