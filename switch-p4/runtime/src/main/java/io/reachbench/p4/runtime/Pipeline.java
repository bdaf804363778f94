package io.reachbench.p4.runtime;

import static io.reachbench.p4.runtime.Intrinsic.CLONE_FIELD_LIST;
import static io.reachbench.p4.runtime.Intrinsic.CLONE_SESSION;
import static io.reachbench.p4.runtime.Intrinsic.DROP_PORT;
import static io.reachbench.p4.runtime.Intrinsic.EGRESS_PORT;
import static io.reachbench.p4.runtime.Intrinsic.EGRESS_RID;
import static io.reachbench.p4.runtime.Intrinsic.EGRESS_SPEC;
import static io.reachbench.p4.runtime.Intrinsic.GROWTH;
import static io.reachbench.p4.runtime.Intrinsic.INGRESS_PORT;
import static io.reachbench.p4.runtime.Intrinsic.INSTANCE_TYPE;
import static io.reachbench.p4.runtime.Intrinsic.MCAST_GRP;
import static io.reachbench.p4.runtime.Intrinsic.PACKET_LENGTH;
import static io.reachbench.p4.runtime.Intrinsic.RECIRCULATE_FIELD_LIST;
import static io.reachbench.p4.runtime.Intrinsic.RESUBMIT_FIELD_LIST;
import static io.reachbench.p4.runtime.Intrinsic.TRUNCATE_LENGTH;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;

/**
 * One running copy of a program, for use by one thread at a time. This class is the fixed part of v1model: what happens
 * to a packet between the programmable blocks, in the order of BMv2's simple_switch. A packet that is not copied goes
 * straight through; copies wait in a queue of reused buffers.
 */
public final class Pipeline {
    /** Copies and extra passes that one packet may cause. Later ones are dropped, which ends an endless loop. */
    static final int MAX_COPIES = 4096;

    private static final int SESSIONS = 1 << 15;
    private static final int GROUPS = 1 << 16;
    private static final int NO_PORT = -1;
    private static final Replica[] NO_REPLICAS = {};

    // The values of standard_metadata.instance_type.
    private static final int NORMAL = 0;
    private static final int INGRESS_CLONE = 1;
    private static final int EGRESS_CLONE = 2;
    private static final int RECIRCULATED = 4;
    private static final int REPLICATED = 5;
    private static final int RESUBMITTED = 6;

    private final ProgramDescriptor descriptor;
    private final Stages stages;
    private final PipelineState state;
    private final long[] memory;
    private final int[][] fieldLists;
    private final ArrayDeque<QueuedPacket> queue = new ArrayDeque<>();
    private final ArrayDeque<QueuedPacket> spare = new ArrayDeque<>();
    private final long[] original;
    private int[] mirrors = {};
    private Replica[][] groups = {};
    private int copies;

    /** One copy of a multicast packet: its port, and the {@code egress_rid} that egress sees. */
    public record Replica(int port, int id) {}

    /** What a counter's cell has seen. */
    public record Count(long packets, long bytes) {}

    /** A packet on its way to egress at a port, or to ingress if it has none. */
    private final class QueuedPacket {
        final long[] memory = new long[descriptor.headersEnd()];
        final BitBuffer frame = new BitBuffer();
        int cursor;
        int port;
    }

    Pipeline(ProgramDescriptor descriptor, Stages stages, PipelineState state) {
        this.descriptor = descriptor;
        this.stages = stages;
        this.state = state;
        memory = state.memory;
        original = new long[descriptor.headersEnd()];
        fieldLists = new int[descriptor.fieldLists().keySet().stream().reduce(-1, Math::max) + 1][0];
        descriptor
                .fieldLists()
                .forEach((list, addresses) -> fieldLists[list] =
                        addresses.stream().mapToInt(Integer::intValue).toArray());
    }

    /** Runs a packet, and every copy the program makes of it, to completion. The frame is not changed. */
    public void process(int port, byte[] frame, int length, Output output) {
        checkRange("port", port, 0, DROP_PORT);
        // An Output that threw may have left copies of the last packet behind.
        while (!queue.isEmpty()) {
            spare.push(queue.remove());
        }
        copies = 0;
        state.input.clear();
        state.input.putBytes(frame, 0, length);
        Arrays.fill(memory, 0, descriptor.headersEnd(), 0);
        memory[INGRESS_PORT] = port;
        int next = ingress();
        if (next != NO_PORT) {
            egress(next, output);
        }
        while (!queue.isEmpty()) {
            resume(queue.remove(), output);
        }
    }

    private void resume(QueuedPacket packet, Output output) {
        System.arraycopy(packet.memory, 0, memory, 0, packet.memory.length);
        state.input.clear();
        state.input.putBytes(packet.frame.bytes(), 0, packet.frame.length());
        state.cursor = packet.cursor;
        int port = packet.port;
        spare.push(packet);
        if (port == NO_PORT) {
            port = ingress();
        }
        if (port != NO_PORT) {
            egress(port, output);
        }
    }

    private void parse() {
        state.cursor = 0;
        memory[PACKET_LENGTH] = state.input.length();
        stages.parse(state, memory);
    }

    /** Returns the port to which the packet goes at once, if there is one. */
    private int ingress() {
        parse();
        stages.verifyChecksum(state, memory);
        stages.ingress(state, memory);
        if (memory[CLONE_SESSION] != 0) {
            cloneToEgress(INGRESS_CLONE);
        }
        if (memory[RESUBMIT_FIELD_LIST] != 0) {
            reenter(state.input, memory[RESUBMIT_FIELD_LIST], RESUBMITTED);
        } else if (memory[MCAST_GRP] != 0) {
            replicate((int) memory[MCAST_GRP]);
        } else if (memory[EGRESS_SPEC] != DROP_PORT) {
            memory[INSTANCE_TYPE] = NORMAL;
            if (queue.isEmpty()) {
                return (int) memory[EGRESS_SPEC];
            }
            enqueue(state.input, (int) memory[EGRESS_SPEC]);
        }
        return NO_PORT;
    }

    private void egress(int port, Output output) {
        memory[EGRESS_PORT] = port;
        memory[EGRESS_SPEC] = 0;
        memory[PACKET_LENGTH] = (state.input.length() + memory[GROWTH]) & 0xffffffffL;
        stages.egress(state, memory);
        if (memory[CLONE_SESSION] != 0) {
            cloneToEgress(EGRESS_CLONE);
        }
        if (memory[EGRESS_SPEC] == DROP_PORT) {
            return;
        }
        stages.computeChecksum(state, memory);
        BitBuffer frame = state.output;
        frame.clear();
        stages.deparse(state, memory);
        state.writePayload();
        if (memory[RECIRCULATE_FIELD_LIST] != 0) {
            reenter(frame, memory[RECIRCULATE_FIELD_LIST], RECIRCULATED);
        } else {
            long limit = memory[TRUNCATE_LENGTH] - 1;
            output.emit(port, frame.bytes(), limit < 0 ? frame.length() : (int) Math.min(limit, frame.length()));
        }
    }

    private void replicate(int group) {
        memory[INSTANCE_TYPE] = REPLICATED;
        memory[RECIRCULATE_FIELD_LIST] = 0;
        for (Replica replica : group < groups.length ? groups[group] : NO_REPLICAS) {
            memory[EGRESS_RID] = replica.id();
            enqueue(state.input, replica.port());
        }
    }

    /** A clone from ingress is the packet as it arrived, parsed again; one from egress keeps its changed headers. */
    private void cloneToEgress(int instanceType) {
        int session = (int) (memory[CLONE_SESSION] - 1) & (SESSIONS - 1);
        long fieldList = memory[CLONE_FIELD_LIST];
        memory[CLONE_SESSION] = 0;
        if (session >= mirrors.length || mirrors[session] == NO_PORT) {
            return;
        }
        int cursor = state.cursor;
        System.arraycopy(memory, 0, original, 0, original.length);
        if (instanceType == INGRESS_CLONE) {
            Arrays.fill(memory, INGRESS_PORT + 1, original.length, 0);
            parse();
        }
        long growth = memory[GROWTH];
        resetMetadata(descriptor.metadataEnd(), fieldList, instanceType);
        memory[GROWTH] = growth;
        enqueue(state.input, mirrors[session]);
        System.arraycopy(original, 0, memory, 0, original.length);
        state.cursor = cursor;
    }

    private void reenter(BitBuffer frame, long fieldList, int instanceType) {
        System.arraycopy(memory, 0, original, 0, original.length);
        resetMetadata(descriptor.headersEnd(), fieldList, instanceType);
        enqueue(frame, NO_PORT);
    }

    private void resetMetadata(int end, long fieldList, int instanceType) {
        Arrays.fill(memory, 0, end, 0);
        memory[INSTANCE_TYPE] = instanceType;
        if (fieldList > 0 && fieldList <= fieldLists.length) {
            for (int address : fieldLists[(int) fieldList - 1]) {
                memory[address] = original[address];
            }
        }
    }

    private void enqueue(BitBuffer frame, int port) {
        if (++copies > MAX_COPIES) {
            return;
        }
        QueuedPacket packet = spare.isEmpty() ? new QueuedPacket() : spare.pop();
        System.arraycopy(memory, 0, packet.memory, 0, packet.memory.length);
        packet.frame.clear();
        packet.frame.putBytes(frame.bytes(), 0, frame.length());
        packet.cursor = state.cursor;
        packet.port = port;
        queue.add(packet);
    }

    /**
     * Finds a table by its fully qualified name or by a unique dotted suffix of it.
     *
     * @throws IllegalArgumentException if the name fits no table, or several
     */
    public MatchTable table(String name) {
        return state.tables[Names.find("table", name, descriptor.tables(), TableSpec::name)];
    }

    /** Sends the clones of a mirroring session to a port. Clones of a session that was never set are dropped. */
    public void mirror(int session, int port) {
        checkRange("mirroring session", session, 0, SESSIONS - 1);
        checkRange("port", port, 0, DROP_PORT);
        int known = mirrors.length;
        if (session >= known) {
            mirrors = Arrays.copyOf(mirrors, session + 1);
            Arrays.fill(mirrors, known, session, NO_PORT);
        }
        mirrors[session] = port;
    }

    /** Sets the copies made of a packet whose {@code mcast_grp} is this group. A group that was never set makes none. */
    public void multicast(int group, List<Replica> replicas) {
        checkRange("multicast group", group, 1, GROUPS - 1);
        checkRange("number of replicas", replicas.size(), 0, MAX_COPIES);
        for (Replica replica : replicas) {
            checkRange("port", replica.port(), 0, DROP_PORT);
            checkRange("replica id", replica.id(), 0, 0xffff);
        }
        int known = groups.length;
        if (group >= known) {
            groups = Arrays.copyOf(groups, group + 1);
            Arrays.fill(groups, known, group, NO_REPLICAS);
        }
        groups[group] = replicas.toArray(NO_REPLICAS);
    }

    /** Tells the watcher of all that packets do from now on. */
    public void watch(StateWatcher watcher) {
        state.watcher = watcher;
    }

    /** The program's counters, or else its registers. */
    public List<ProgramDescriptor.Cells> arrays(boolean counters) {
        return descriptor.arrays().stream()
                .filter(cells -> cells.counter() == counters)
                .toList();
    }

    /** Finds a {@code counter} or a register, as {@link #table} does a table. */
    public ProgramDescriptor.Cells array(String name, boolean counter) {
        List<ProgramDescriptor.Cells> arrays = arrays(counter);
        return arrays.get(Names.find(counter ? "counter" : "register", name, arrays, ProgramDescriptor.Cells::name));
    }

    /**
     * Reads one cell of a {@code counter}, which is named as a table is.
     *
     * @throws IllegalArgumentException if there is no such counter or cell
     */
    public Count counter(String name, int index) {
        ProgramDescriptor.Cells counter = array(name, true);
        checkRange("index into " + name, index, 0, counter.size() - 1);
        return count(counter, index, index + 1);
    }

    /** The sum of a counter's cells from one index up to another. Any thread may call this. */
    public Count count(ProgramDescriptor.Cells counter, int from, int to) {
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
    public long value(ProgramDescriptor.Cells register, int index) {
        return state.peek(descriptor.arrays().indexOf(register), index);
    }

    private static void checkRange(String what, int value, int min, int max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(
                    "the " + what + " must be from " + min + " to " + max + ", not " + value);
        }
    }
}
