package io.reachbench.p4.runtime;

import static io.reachbench.p4.runtime.Intrinsic.CLONE_FIELD_LIST;
import static io.reachbench.p4.runtime.Intrinsic.CLONE_SESSION;
import static io.reachbench.p4.runtime.Intrinsic.DROP_PORT;
import static io.reachbench.p4.runtime.Intrinsic.EGRESS_PORT;
import static io.reachbench.p4.runtime.Intrinsic.EGRESS_RID;
import static io.reachbench.p4.runtime.Intrinsic.EGRESS_SPEC;
import static io.reachbench.p4.runtime.Intrinsic.FRAME_END;
import static io.reachbench.p4.runtime.Intrinsic.GROWTH;
import static io.reachbench.p4.runtime.Intrinsic.INGRESS_PORT;
import static io.reachbench.p4.runtime.Intrinsic.INSTANCE_TYPE;
import static io.reachbench.p4.runtime.Intrinsic.MCAST_GRP;
import static io.reachbench.p4.runtime.Intrinsic.OUTCOME;
import static io.reachbench.p4.runtime.Intrinsic.RECIRCULATE_FIELD_LIST;
import static io.reachbench.p4.runtime.Intrinsic.RESUBMIT_FIELD_LIST;
import static io.reachbench.p4.runtime.Intrinsic.TRUNCATE_LENGTH;
import static io.reachbench.p4.runtime.Intrinsic.UNCOPIED;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fixed part of v1model: what happens to a packet between the programmable blocks, in the order of BMv2's
 * simple_switch. Clones, replicas and extra passes wait in a queue of reused buffers.
 */
final class TrafficManager {
    /** Copies and extra passes that one packet may cause. Later ones are dropped, which ends an endless loop. */
    static final int MAX_COPIES = 4096;

    static final int SESSIONS = 1 << 15;
    static final int GROUPS = 1 << 16;

    private static final int NO_PORT = -1;
    private static final Pipeline.Replica[] NO_REPLICAS = {};

    // The values of standard_metadata.instance_type.
    private static final int NORMAL = 0;
    private static final int INGRESS_CLONE = 1;
    private static final int EGRESS_CLONE = 2;
    private static final int RECIRCULATED = 4;
    private static final int REPLICATED = 5;
    private static final int RESUBMITTED = 6;

    Stages stages;

    private final PipelineState state;
    private final ProgramDescriptor descriptor;
    private final long[] memory;
    private final int[][] fieldLists;
    private final ArrayDeque<SavedPacket> queue = new ArrayDeque<>();
    private final ArrayDeque<SavedPacket> spare = new ArrayDeque<>();
    /** The packet in hand, while a copy of it is made. */
    private final SavedPacket original;

    private int[] mirrors = {};
    private Pipeline.Replica[][] groups = {};
    private int copies;
    /** Whether the last packet left its words in memory, and perhaps, if an output threw, copies in the queue. */
    private boolean dirty;

    /** A packet on its way to egress at a port, or to ingress if it has none. */
    private final class SavedPacket implements Input {
        final long[] words = new long[descriptor.headersEnd()];
        final BitBuffer buffer = new BitBuffer();
        int port;

        void save() {
            System.arraycopy(memory, 0, words, 0, words.length);
            buffer.clear();
            buffer.putBytes(state.packet.bytes(), 0, state.packet.length());
        }

        void restore() {
            System.arraycopy(words, 0, memory, 0, words.length);
            state.packet.clear();
            state.packet.putBytes(buffer.bytes(), 0, buffer.length());
            memory[FRAME_END] = buffer.length();
        }

        @Override
        public int length() {
            return buffer.length() - descriptor.frameStart();
        }

        @Override
        public void copyTo(byte[] target, int offset) {
            System.arraycopy(buffer.bytes(), descriptor.frameStart(), target, offset, length());
        }
    }

    TrafficManager(PipelineState state, Stages stages) {
        this.state = state;
        this.stages = stages;
        descriptor = state.descriptor;
        memory = state.memory;
        original = new SavedPacket();
        fieldLists = new int[descriptor.fieldLists().keySet().stream().reduce(-1, Math::max) + 1][0];
        descriptor
                .fieldLists()
                .forEach((list, addresses) -> fieldLists[list] =
                        addresses.stream().mapToInt(Integer::intValue).toArray());
    }

    void process(int port, Input frame, Output output) {
        if (dirty) {
            clean();
        }
        state.load(frame);
        state.output.clear();
        memory[Intrinsic.PORT] = port;
        stages.arrive();
        int outcome = (int) memory[OUTCOME];
        if (outcome == Stages.DEPARSED) {
            send((int) memory[Intrinsic.PORT], Integer.MAX_VALUE, output);
        } else if (outcome != Stages.DROPPED) {
            finish(outcome, frame, output);
        }
    }

    private void clean() {
        while (!queue.isEmpty()) {
            spare.push(queue.remove());
        }
        Arrays.fill(memory, 0, descriptor.headersEnd(), 0);
        copies = 0;
        dirty = false;
    }

    private void send(int port, long limit, Output output) {
        int start = (int) memory[UNCOPIED];
        int end = state.packet.length();
        if (state.output.length() == 0) {
            output.emit(port, state.packet.bytes(), start, (int) Math.min(limit, end - start));
        } else {
            state.output.putBytes(state.packet.bytes(), start, end);
            output.emit(port, state.output.bytes(), 0, (int) Math.min(limit, state.output.length()));
        }
    }

    /** Takes over a packet at the stage where it asked for something, and then runs all its copies. */
    private void finish(int outcome, Input frame, Output output) {
        dirty = true;
        if (outcome == Stages.AFTER_INGRESS) {
            afterIngress(frame, output);
        } else {
            afterEgress((int) memory[Intrinsic.PORT], output);
        }
        while (!queue.isEmpty()) {
            SavedPacket packet = queue.remove();
            packet.restore();
            if (packet.port == NO_PORT) {
                stages.parse();
                stages.ingress();
                afterIngress(packet, output);
            } else {
                egress(packet.port, output);
            }
            spare.push(packet);
        }
    }

    private void afterIngress(Input arrived, Output output) {
        if (memory[CLONE_SESSION] != 0) {
            cloneToEgress(arrived);
        }
        if (memory[RESUBMIT_FIELD_LIST] != 0) {
            state.load(arrived);
            reenter(memory[RESUBMIT_FIELD_LIST], RESUBMITTED);
        } else if (memory[MCAST_GRP] != 0) {
            replicate((int) memory[MCAST_GRP]);
        } else if (memory[EGRESS_SPEC] != DROP_PORT) {
            memory[INSTANCE_TYPE] = NORMAL;
            if (queue.isEmpty()) {
                egress((int) memory[EGRESS_SPEC], output);
            } else {
                enqueue((int) memory[EGRESS_SPEC]);
            }
        }
    }

    private void egress(int port, Output output) {
        memory[EGRESS_PORT] = port;
        stages.egress();
        afterEgress(port, output);
    }

    private void afterEgress(int port, Output output) {
        if (memory[CLONE_SESSION] != 0) {
            cloneToEgress(null);
        }
        if (memory[EGRESS_SPEC] == DROP_PORT) {
            return;
        }
        state.output.clear();
        stages.deparse();
        if (memory[RECIRCULATE_FIELD_LIST] == 0) {
            send(port, memory[TRUNCATE_LENGTH] == 0 ? Integer.MAX_VALUE : memory[TRUNCATE_LENGTH] - 1, output);
            return;
        }
        state.output.putBytes(state.packet.bytes(), (int) memory[UNCOPIED], state.packet.length());
        state.packet.resize(descriptor.frameStart());
        state.packet.putBytes(state.output.bytes(), 0, state.output.length());
        reenter(memory[RECIRCULATE_FIELD_LIST], RECIRCULATED);
    }

    private void replicate(int group) {
        memory[INSTANCE_TYPE] = REPLICATED;
        memory[RECIRCULATE_FIELD_LIST] = 0;
        for (Pipeline.Replica replica : group < groups.length ? groups[group] : NO_REPLICAS) {
            memory[EGRESS_RID] = replica.id();
            enqueue(replica.port());
        }
    }

    /** A clone from ingress is the packet as it {@code arrived}, parsed again. One from egress keeps its headers. */
    private void cloneToEgress(@Nullable Input arrived) {
        int session = (int) (memory[CLONE_SESSION] - 1) & (SESSIONS - 1);
        long fieldList = memory[CLONE_FIELD_LIST];
        memory[CLONE_SESSION] = 0;
        if (session >= mirrors.length || mirrors[session] == NO_PORT) {
            return;
        }
        original.save();
        if (arrived != null) {
            Arrays.fill(memory, INGRESS_PORT + 1, descriptor.headersEnd(), 0);
            state.load(arrived);
            stages.parse();
        }
        Arrays.fill(memory, 0, GROWTH, 0);
        Arrays.fill(memory, Intrinsic.WORDS, descriptor.metadataEnd(), 0);
        preserve(fieldList, arrived != null ? INGRESS_CLONE : EGRESS_CLONE);
        enqueue(mirrors[session]);
        original.restore();
    }

    /** Sends the frame in the packet buffer to ingress. */
    private void reenter(long fieldList, int instanceType) {
        System.arraycopy(memory, 0, original.words, 0, original.words.length);
        Arrays.fill(memory, 0, descriptor.headersEnd(), 0);
        preserve(fieldList, instanceType);
        enqueue(NO_PORT);
    }

    private void preserve(long fieldList, int instanceType) {
        if (fieldList > 0 && fieldList <= fieldLists.length) {
            for (int address : fieldLists[(int) fieldList - 1]) {
                memory[address] = original.words[address];
            }
        }
        memory[INSTANCE_TYPE] = instanceType;
    }

    private void enqueue(int port) {
        if (++copies > MAX_COPIES) {
            return;
        }
        SavedPacket packet = spare.isEmpty() ? new SavedPacket() : spare.pop();
        packet.save();
        packet.port = port;
        queue.add(packet);
    }

    void mirror(int session, int port) {
        int known = mirrors.length;
        if (session >= known) {
            mirrors = Arrays.copyOf(mirrors, session + 1);
            Arrays.fill(mirrors, known, session, NO_PORT);
        }
        mirrors[session] = port;
    }

    void multicast(int group, List<Pipeline.Replica> replicas) {
        int known = groups.length;
        if (group >= known) {
            groups = Arrays.copyOf(groups, group + 1);
            Arrays.fill(groups, known, group, NO_REPLICAS);
        }
        groups[group] = replicas.toArray(NO_REPLICAS);
    }
}
