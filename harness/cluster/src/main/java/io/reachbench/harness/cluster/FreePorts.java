package io.reachbench.harness.cluster;

import io.reachbench.api.RunFailedException;
import io.reachbench.net.Address;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Finds ports for a temporary cluster on loopback. */
public final class FreePorts {
    private static final int FIRST = 10_000;

    /** Linux gives ports from here on to any socket, which could take a killed role's before it is back. */
    private static final int EPHEMERAL = 32_768;

    private static final int ATTEMPTS = 100;

    private FreePorts() {}

    /** The first of {@code count} ports in a row that were free a moment ago, for both UDP and TCP. */
    public static int find(int count) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            int first = ThreadLocalRandom.current().nextInt(FIRST, EPHEMERAL - count);
            if (IntStream.range(first, first + count).allMatch(FreePorts::isFree)) {
                return first;
            }
        }
        throw new RunFailedException("cannot find " + count + " free ports in a row on loopback");
    }

    private static boolean isFree(int port) {
        InetSocketAddress address = Address.toSocketAddress(Address.of(Address.ip(Address.LOOPBACK), port));
        try (DatagramSocket udp = new DatagramSocket(address);
                ServerSocket tcp = new ServerSocket(port, 1, address.getAddress())) {
            return udp.isBound() && tcp.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
