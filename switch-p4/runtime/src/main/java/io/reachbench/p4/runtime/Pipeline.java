package io.reachbench.p4.runtime;

import static io.reachbench.p4.runtime.Intrinsic.DROP_PORT;

import io.reachbench.p4.runtime.ProgramDescriptor.Cells;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * One running copy of a program, for use by one thread at a time. The control plane's methods find an object by its
 * full name or a unique dotted suffix of it, and throw {@link IllegalArgumentException} if an argument does not fit.
 */
public final class Pipeline {
    private final ProgramDescriptor descriptor;
    private final PipelineState state;
    private final TrafficManager manager;
    private final Supplier<Stages.Code> watched;
    private final ArrayInput array = new ArrayInput();

    /** One copy of a multicast packet: its port, and the {@code egress_rid} that egress sees. */
    public record Replica(int port, int id) {}

    /** What a counter's cell has seen. */
    public record Count(long packets, long bytes) {}

    private static final class ArrayInput implements Input {
        byte[] bytes = {};
        int length;

        @Override
        public int length() {
            return length;
        }

        @Override
        public void copyTo(byte[] buffer, int offset) {
            System.arraycopy(bytes, 0, buffer, offset, length);
        }
    }

    Pipeline(PipelineState state, Stages.Code code, Supplier<Stages.Code> watched) {
        this.state = state;
        this.watched = watched;
        descriptor = state.descriptor;
        manager = new TrafficManager(state, code.bind(state));
    }

    /**
     * Runs a packet, and every copy the program makes of it, to completion.
     *
     * @throws io.reachbench.api.RunFailedException if it breaks an assertion of the program, or the limit on loops
     */
    public void process(int port, Input frame, Output output) {
        checkRange("port", port, 0, DROP_PORT);
        manager.process(port, frame, output);
    }

    /** The same for a frame in an array, which is not changed. */
    public void process(int port, byte[] frame, int length, Output output) {
        array.bytes = frame;
        array.length = length;
        process(port, array, output);
    }

    /** Finds a table or a value set. */
    public MatchTable table(String name) {
        return state.tables[Names.find("table", name, descriptor.tables(), TableSpec::name)];
    }

    /** Sends the clones of a mirroring session to a port. Clones of a session that was never set are dropped. */
    public void mirror(int session, int port) {
        checkRange("mirroring session", session, 0, TrafficManager.SESSIONS - 1);
        checkRange("port", port, 0, DROP_PORT);
        manager.mirror(session, port);
    }

    /** Sets the copies made of a packet whose {@code mcast_grp} is this group. A group that was never set makes none. */
    public void multicast(int group, List<Replica> replicas) {
        checkRange("multicast group", group, 1, TrafficManager.GROUPS - 1);
        checkRange("number of replicas", replicas.size(), 0, TrafficManager.MAX_COPIES);
        for (Replica replica : replicas) {
            checkRange("port", replica.port(), 0, DROP_PORT);
            checkRange("replica id", replica.id(), 0, 0xffff);
        }
        manager.multicast(group, replicas);
    }

    /** Tells the watcher of all that packets do from now on. */
    public void watch(StateWatcher watcher) {
        if (state.watcher == null) {
            manager.stages = watched.get().bind(state);
        }
        state.watcher = watcher;
    }

    public void listen(Listener listener) {
        state.listener = listener;
    }

    /** Sets the source of timestamps, meters and idle times: nanoseconds since the switch started. Without one, it is 0. */
    public void setClock(LongSupplier nanos) {
        state.clock = nanos;
    }

    /** Sets the rate of every port, from which egress's queue depths and waiting times follow. Without one, they are 0. */
    public void setQueueRate(int packetsPerSecond) {
        checkRange("queue rate", packetsPerSecond, 1, 1_000_000_000);
        state.queues = new PortQueues(packetsPerSecond);
    }

    /** Sets the rates of {@code count} cells of a meter. A direct meter's index is the number of an entry. */
    public void setMeters(String name, int first, int count, Meters.Rate committed, Meters.Rate peak) {
        Cells meter = array(name, Cells.Kind.METER);
        checkRange("index into " + name, first, 0, meter.size() - count);
        long[] cells = state.arrays[descriptor.arrays().indexOf(meter)];
        for (int index = first; index < first + count; index++) {
            Meters.configure(cells, index, committed, peak, state.micros());
        }
    }

    /** Sets the parameters of a {@code crc16_custom} or {@code crc32_custom} hash. */
    public void setCrc(String name, int width, Crc.Parameters parameters) {
        int number = Names.find("custom CRC", name, descriptor.customCrcs(), TableSpec.Parameter::name);
        if (descriptor.customCrcs().get(number).width() != width) {
            throw new IllegalArgumentException(name + " is not a CRC of " + width + " bits");
        }
        state.customCrcs[number] = new Crc(width, parameters);
    }

    public List<Cells> arrays(Cells.Kind kind) {
        return descriptor.arrays().stream()
                .filter(cells -> cells.kind() == kind)
                .toList();
    }

    public Cells array(String name, Cells.Kind kind) {
        List<Cells> arrays = arrays(kind);
        return arrays.get(Names.find(kind.toString(), name, arrays, Cells::name));
    }

    /** Reads one cell of a counter. A direct counter's index is the number of an entry. */
    public Count counter(String name, int index) {
        Cells counter = array(name, Cells.Kind.COUNTER);
        checkRange("index into " + name, index, 0, counter.size() - 1);
        return count(counter, index, index + 1);
    }

    /** The sum of a counter's cells from one index up to another. Any thread may call this. */
    public Count count(Cells counter, int from, int to) {
        long[] cells = state.arrays[descriptor.arrays().indexOf(counter)];
        long packets = 0;
        long bytes = 0;
        for (int index = from; index < to; index++) {
            packets += cells[2 * index];
            bytes += cells[2 * index + 1];
        }
        return new Count(packets, bytes);
    }

    /** A cell of a register of up to 64 bits. Any thread may call this. */
    public long value(Cells register, int index) {
        return state.peek(descriptor.arrays().indexOf(register), index);
    }

    private static void checkRange(String what, int value, int min, int max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(
                    "the " + what + " must be from " + min + " to " + max + ", not " + value);
        }
    }
}
