package io.reachbench.harness.verify.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.harness.cluster.FreePorts;
import io.reachbench.net.Address;
import io.reachbench.runtime.cluster.Site;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.Test;

class RelayTest {
    private static final int TIMEOUT_MILLIS = 10_000;
    private static final int SILENCE_MILLIS = 100;

    private final int port = FreePorts.find(3);
    private final Site from = new Site("server", 0, true, address(0));
    private final Site to = new Site("server", 1, true, address(1));

    @Test
    void datagramsGoBothWaysUntilItIsCut() throws IOException {
        try (Relay relay = Relay.open(address(2), from, to);
                DatagramSocket near = new DatagramSocket(socket(0));
                DatagramSocket far = new DatagramSocket(socket(1))) {
            near.setSoTimeout(TIMEOUT_MILLIS);
            far.setSoTimeout(TIMEOUT_MILLIS);
            assertThat(cross(near, far)).isEqualTo(socket(2));
            assertThat(cross(far, near)).isEqualTo(socket(2));

            relay.setCut(true);
            near.setSoTimeout(SILENCE_MILLIS);
            far.setSoTimeout(SILENCE_MILLIS);
            assertThatThrownBy(() -> cross(near, far)).isInstanceOf(SocketTimeoutException.class);
            assertThatThrownBy(() -> cross(far, near)).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void aCutHoldsAConnectionsBytesUntilItIsRestored() throws IOException {
        try (Relay relay = Relay.open(address(2), from, to);
                ServerSocket listener = new ServerSocket(port + 1, 1, socket(1).getAddress());
                Socket near = new Socket(socket(2).getAddress(), port + 2);
                Socket far = listener.accept()) {
            relay.setCut(true);
            near.getOutputStream().write(1);
            far.getOutputStream().write(2);
            for (Socket end : new Socket[] {near, far}) {
                end.setSoTimeout(SILENCE_MILLIS);
                assertThatThrownBy(() -> end.getInputStream().read()).isInstanceOf(SocketTimeoutException.class);
                end.setSoTimeout(TIMEOUT_MILLIS);
            }

            relay.setCut(false);
            assertThat(far.getInputStream().read()).isEqualTo(1);
            assertThat(near.getInputStream().read()).isEqualTo(2);
        }
    }

    /** Returns the address from which it arrived. */
    private InetSocketAddress cross(DatagramSocket sender, DatagramSocket receiver) throws IOException {
        sender.send(new DatagramPacket(new byte[1], 1, socket(2)));
        DatagramPacket packet = new DatagramPacket(new byte[1], 1);
        receiver.receive(packet);
        return (InetSocketAddress) packet.getSocketAddress();
    }

    private long address(int offset) {
        return Address.of(Address.ip(Address.LOOPBACK), port + offset);
    }

    private InetSocketAddress socket(int offset) {
        return Address.toSocketAddress(address(offset));
    }
}
