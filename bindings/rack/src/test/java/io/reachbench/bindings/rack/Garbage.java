package io.reachbench.bindings.rack;

import io.reachbench.bindings.rack.TappedRack.Sent;
import io.reachbench.net.Transport;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A seeded source of datagrams: half are random bytes, and half are real ones with a few bytes changed. */
final class Garbage {
    final byte[] bytes = new byte[Transport.MAX_DATAGRAM];

    private final SplittableRandom random = new SplittableRandom(5);
    private final byte[] noise = new byte[1 << 16];

    /** By length, so that rare kinds are drawn as often as probes are. */
    private final List<List<Sent>> kinds;

    private Sent model;
    private boolean pureNoise;
    private int length;

    Garbage(List<Sent> real) {
        random.nextBytes(noise);
        kinds = List.copyOf(real.stream()
                .collect(Collectors.groupingBy(sent -> sent.bytes().length, TreeMap::new, Collectors.toList()))
                .values());
    }

    static long heapAfterCollection() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /** Chooses the model and length of the next datagrams, and returns who sent the model. */
    long nextKind() {
        List<Sent> kind = kinds.get(random.nextInt(kinds.size()));
        model = kind.get(random.nextInt(kind.size()));
        pureNoise = random.nextBoolean();
        int longest = random.nextInt(8) == 0 ? Transport.MAX_DATAGRAM : 200;
        length = pureNoise || random.nextInt(8) == 0 ? 1 + random.nextInt(longest) : model.bytes().length;
        return model.from();
    }

    /** Fills {@link #bytes} and returns the length. */
    int next() {
        System.arraycopy(noise, random.nextInt(noise.length - length), bytes, 0, length);
        if (!pureNoise) {
            System.arraycopy(model.bytes(), 0, bytes, 0, Math.min(length, model.bytes().length));
            for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
                bytes[random.nextInt(random.nextBoolean() ? length : Math.min(length, 80))] = (byte) random.nextInt();
            }
        }
        return length;
    }
}
