package io.reachbench.net.sim;

import io.reachbench.api.Settings;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The virtual clock, its queue of events, and the network. It runs on the caller's thread. */
public final class Simulation implements Clock {
    private record Event(long time, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }

    /** One direction between two addresses. */
    public record Link(long from, long to) {}

    /** An address that a node is bound to, until it is closed. */
    public final class Socket implements Transport {
        private final long address;
        private final Environment environment;
        private @Nullable Node node;
        private boolean open = true;
        private boolean woken;
        private long nextTick = Node.NEVER;

        private Socket(long address) {
            this.address = address;
            environment = new Environment(this, Simulation.this, random.split(), new Counters());
        }

        public long address() {
            return address;
        }

        public boolean isOpen() {
            return open;
        }

        public Environment environment() {
            return environment;
        }

        public void serve(Node served) {
            node = served;
            wake();
        }

        /** Ticks the node soon. Datagrams that arrive before then make one burst. */
        @Override
        public void wake() {
            if (!woken) {
                woken = true;
                after(random.nextLong(faults.delayNanos() / 8 + 1), () -> {
                    woken = false;
                    tick();
                });
            }
        }

        @Override
        public void send(long to, byte[] data, int offset, int length) {
            if (length > MAX_DATAGRAM) {
                throw new IllegalArgumentException("a datagram of " + length + " bytes");
            }
            if (open) {
                transmit(address, to, Arrays.copyOfRange(data, offset, offset + length));
            }
        }

        /** Stops the node as a crash would: at once, with what it has already sent still on its way. */
        public void close() {
            open = false;
            // A closed socket is kept for its counters, and must not keep the role's memory too.
            node = null;
            sockets.remove(address, this);
        }

        private void deliver(long from, byte[] datagram) {
            if (node != null) {
                System.arraycopy(datagram, 0, receiveBuffer, 0, datagram.length);
                node.receive(from, receiveBuffer, datagram.length);
                wake();
            }
        }

        /** A tick that was scheduled too early still happens, and does no harm. */
        private void tick() {
            long next = open && node != null ? Math.max(now + 1, node.tick()) : Node.NEVER;
            if (next < nextTick) {
                nextTick = next;
                at(next, () -> {
                    if (nextTick == next) {
                        nextTick = Node.NEVER;
                        tick();
                    }
                });
            }
        }
    }

    private final SplittableRandom random;
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final Map<Long, Socket> sockets = new HashMap<>();
    private final Set<Link> severed = new HashSet<>();
    private final byte[] receiveBuffer = new byte[Transport.MAX_DATAGRAM];
    private NetworkFaults faults;
    private long now;
    private long scheduled;

    public Simulation(long seed, NetworkFaults faults) {
        random = new SplittableRandom(seed);
        this.faults = faults;
    }

    @Override
    public long nanos() {
        return now;
    }

    public RandomGenerator random() {
        return random;
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Picks one value for each property. */
    public Settings draw(Map<String, List<String>> choices) {
        Settings drawn = Settings.empty();
        for (Map.Entry<String, List<String>> property : new TreeMap<>(choices).entrySet()) {
            drawn = drawn.with(property.getKey(), pick(property.getValue()));
        }
        return drawn;
    }

    public void setFaults(NetworkFaults next) {
        faults = next;
    }

    public Socket bind(long address) {
        Socket socket = new Socket(address);
        if (sockets.putIfAbsent(address, socket) != null) {
            throw new IllegalStateException("bound twice: " + address);
        }
        return socket;
    }

    /** Puts a datagram on the network as if {@code from} had sent it. */
    public void transmit(long from, long to, byte[] datagram) {
        if (!severed.isEmpty() && severed.contains(new Link(from, to))) {
            return;
        }
        for (int copies = faults.copies(random); copies > 0; copies--) {
            after(faults.delay(random), () -> {
                Socket socket = sockets.get(to);
                if (socket != null) {
                    socket.deliver(from, datagram);
                }
            });
        }
    }

    /** Drops all that is sent over a link from now on, or stops doing so. */
    public void sever(Link link, boolean down) {
        if (down) {
            severed.add(link);
        } else {
            severed.remove(link);
        }
    }

    public void after(long delayNanos, Runnable action) {
        at(now + delayNanos, action);
    }

    /** Runs events until {@code condition} holds, and returns false if it does not within the virtual time limit. */
    public boolean runUntil(BooleanSupplier condition, long limitNanos) {
        long deadline = now + limitNanos;
        while (!condition.getAsBoolean()) {
            if (events.isEmpty() || events.element().time() > deadline) {
                now = deadline;
                return false;
            }
            Event event = events.remove();
            now = event.time();
            event.action().run();
        }
        return true;
    }

    public void runFor(long nanos) {
        runUntil(() -> false, nanos);
    }

    private void at(long time, Runnable action) {
        events.add(new Event(time, scheduled++, action));
    }
}
