package io.reachbench.net.sim;

import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import io.reachbench.api.Settings;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The virtual clock, its queue of events, and the network. It runs on the caller's thread. */
public final class Simulation implements Clock {
    private static final class Event implements Comparable<Event> {
        long time;
        long order;
        final Runnable action;

        Event(Runnable action) {
            this.action = action;
        }

        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }

    /** A datagram on its way. It is used again once it has arrived. */
    private final class Delivery {
        final Event event = new Event(this::arrive);
        final byte[] datagram = new byte[Transport.MAX_DATAGRAM];
        long from;
        long to;
        int length;

        private void arrive() {
            Socket socket = sockets.get(to);
            if (socket != null) {
                socket.deliver(from, datagram, length);
            }
            spareDeliveries.push(this);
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
                after(network.wakeDelay(random), () -> {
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
                transmit(address, to, data, offset, length);
            }
        }

        /** Stops the node as a crash would: at once, with what it has already sent still on its way. */
        public void close() {
            open = false;
            // A closed socket is kept for its counters, and must not keep the role's memory too.
            node = null;
            sockets.remove(address, this);
        }

        private void deliver(long from, byte[] datagram, int length) {
            if (node != null) {
                node.receive(from, datagram, length);
                if (network.ticksAtOnce()) {
                    tick();
                } else {
                    wake();
                }
            }
        }

        /** Ticks the node now. A tick that was scheduled too early still happens, and does no harm. */
        public void tick() {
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

    /** Most datagrams arrive in the order they were sent. Those wait here, which is cheaper than in {@link #events}. */
    private final ArrayDeque<Event> arrivalsInOrder = new ArrayDeque<>();

    private final ArrayDeque<Delivery> spareDeliveries = new ArrayDeque<>();
    private final LongObjectMap<Socket> sockets = new LongObjectHashMap<>();
    private final Set<Link> severed = new HashSet<>();
    private Network network;
    private long now;
    private long scheduled;

    public Simulation(long seed, Network network) {
        random = new SplittableRandom(seed);
        this.network = network;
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

    public void setNetwork(Network next) {
        network = next;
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
        transmit(from, to, datagram, 0, datagram.length);
    }

    private void transmit(long from, long to, byte[] data, int offset, int length) {
        if (!severed.isEmpty() && severed.contains(new Link(from, to))) {
            return;
        }
        for (int copies = network.copies(random); copies > 0; copies--) {
            Delivery delivery = spareDeliveries.isEmpty() ? new Delivery() : spareDeliveries.pop();
            delivery.from = from;
            delivery.to = to;
            delivery.length = length;
            System.arraycopy(data, offset, delivery.datagram, 0, length);
            Event arrival = stamp(delivery.event, now + network.delay(from, to, length, now, random));
            Event last = arrivalsInOrder.peekLast();
            if (last == null || last.time <= arrival.time) {
                arrivalsInOrder.add(arrival);
            } else {
                events.add(arrival);
            }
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
            Event arrival = arrivalsInOrder.peek();
            Event other = events.peek();
            Queue<Event> earliest =
                    other == null || (arrival != null && arrival.compareTo(other) < 0) ? arrivalsInOrder : events;
            if (earliest.isEmpty() || earliest.element().time > deadline) {
                now = deadline;
                return false;
            }
            Event event = earliest.remove();
            now = event.time;
            event.action.run();
        }
        return true;
    }

    public void runFor(long nanos) {
        runUntil(() -> false, nanos);
    }

    private void at(long time, Runnable action) {
        events.add(stamp(new Event(action), time));
    }

    private Event stamp(Event event, long time) {
        event.time = time;
        event.order = scheduled++;
        return event;
    }
}
