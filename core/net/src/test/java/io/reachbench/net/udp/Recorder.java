package io.reachbench.net.udp;

import io.reachbench.net.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;

/** A node that keeps what it is given. */
final class Recorder implements Node {
    final List<byte[]> datagrams = new ArrayList<>();
    final List<Long> senders = new ArrayList<>();
    LongSupplier onTick = () -> NEVER;
    int ticks;
    int longestBurst;
    private int burst;

    static Recorder serving(Endpoint endpoint) {
        Recorder recorder = new Recorder();
        endpoint.serve(recorder);
        return recorder;
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        datagrams.add(Arrays.copyOf(datagram, length));
        senders.add(from);
        longestBurst = Math.max(longestBurst, ++burst);
    }

    @Override
    public long tick() {
        ticks++;
        burst = 0;
        return onTick.getAsLong();
    }
}
