package io.reachbench.softswitch;

import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import io.reachbench.api.Bytes;
import io.reachbench.api.ControlPlane;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.p4.runtime.Output;
import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.p4.runtime.StateWatcher;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The port whose frames come back to ingress. It sends at a fixed rate, so one round takes as long as all its frames
 * together, and each frame passes the program once in a round.
 *
 * <p>A pass that changes nothing, and sends only the same frame round again, would repeat for ever. Such a frame is idle:
 * it keeps its place in the round, but is not run until a table changes or a register cell that it read is written. So
 * the program sees what it would if every pass were run, and frames that nobody waits for cost no CPU time.
 */
final class RecirculationPort implements StateWatcher {
    static final int MAX_FRAMES = 65_536;

    /** A frame's time in the pipeline, which the shortest round takes. */
    private static final long PIPELINE_NANOS = 500;

    /** Ethernet's checksum, preamble and gap. */
    private static final int OVERHEAD_BYTES = 24;

    private static final class Frame {
        final int number;
        final Bytes bytes = new Bytes();
        /** The time of its next pass or, while it is idle, of its last. */
        long time;

        long order;
        boolean idle;

        Frame(int number) {
            this.number = number;
        }
    }

    private final double nanosPerByte;
    private final Clock clock;
    private final Counter passes;
    private final Counter drops;
    private final List<Frame> frames = new ArrayList<>();
    private final Deque<Frame> spare = new ArrayDeque<>();
    private final Queue<Frame> active = new PriorityQueue<>(
            Comparator.<Frame>comparingLong(frame -> frame.time).thenComparingLong(frame -> frame.order));

    /** By register cell, the frames that may have read it. One too many costs only a pass. */
    private final LongObjectMap<BitSet> readers = new LongObjectHashMap<>();

    private final BitSet woken = new BitSet();
    private long bytesInRound;
    private long scheduled;
    private @Nullable Frame passing;
    private boolean cameBack;
    private boolean hadEffect;

    /** @param bitsPerSecond may be infinite. Every frame then also passes between any two arrivals */
    RecirculationPort(double bitsPerSecond, Environment environment) {
        nanosPerByte = 8e9 / bitsPerSecond;
        clock = environment.clock();
        passes = environment.counters().declare(Metrics.RECIRCULATIONS);
        drops = environment.counters().declare(Metrics.RECIRCULATION_DROPS);
    }

    /** Takes a frame that the program has sent out of this port. */
    void send(byte[] bytes, int offset, int length) {
        if (passing != null
                && !cameBack
                && Arrays.equals(bytes, offset, offset + length, passing.bytes.array(), 0, passing.bytes.length())) {
            cameBack = true;
            return;
        }
        hadEffect = true;
        if (spare.isEmpty() && frames.size() == MAX_FRAMES) {
            drops.increment();
            return;
        } else if (spare.isEmpty()) {
            frames.add(new Frame(frames.size()));
            spare.push(frames.get(frames.size() - 1));
        }
        Frame frame = spare.pop();
        frame.bytes.set(bytes, offset, length);
        bytesInRound += length + OVERHEAD_BYTES;
        schedule(frame, clock.nanos() + roundNanos());
    }

    /** Call before each packet that arrives. */
    void beforeArrival(Pipeline pipeline, Output output) {
        run(pipeline, output, nanosPerByte == 0);
    }

    /** Runs the passes that are due, each frame's at most once, and returns when the next is. */
    long runDue(Pipeline pipeline, Output output) {
        return run(pipeline, output, false);
    }

    private long run(Pipeline pipeline, Output output, boolean dueOrNot) {
        if (active.isEmpty() && woken.isEmpty()) {
            return Node.NEVER;
        }
        long now = clock.nanos();
        scheduleWoken(now);
        for (int left = active.size(); left > 0 && (dueOrNot || active.element().time <= now); left--) {
            pass(active.remove(), now, pipeline, output);
        }
        scheduleWoken(now);
        return active.isEmpty() ? Node.NEVER : active.element().time;
    }

    /** Call after a change to a table or a multicast group. Returns whether there is any frame to run. */
    boolean wakeAll() {
        woken.set(0, frames.size());
        return bytesInRound > 0;
    }

    /** Drops every frame. */
    void clear() {
        frames.clear();
        spare.clear();
        active.clear();
        readers.clear();
        woken.clear();
        bytesInRound = 0;
    }

    @Override
    public void read(long cell) {
        if (passing != null) {
            BitSet ofCell = readers.get(spread(cell));
            if (ofCell == null) {
                ofCell = new BitSet();
                readers.put(spread(cell), ofCell);
            }
            ofCell.set(passing.number);
        }
    }

    @Override
    public void written(long cell) {
        hadEffect = true;
        BitSet ofCell = readers.get(spread(cell));
        if (ofCell != null) {
            woken.or(ofCell);
            ofCell.clear();
        }
    }

    @Override
    public void hadOtherEffect() {
        hadEffect = true;
    }

    private void pass(Frame frame, long now, Pipeline pipeline, Output output) {
        passes.increment();
        passing = frame;
        cameBack = false;
        hadEffect = false;
        pipeline.process(ControlPlane.RECIRCULATION_PORT, frame.bytes.array(), frame.bytes.length(), output);
        passing = null;
        if (!cameBack) {
            bytesInRound -= frame.bytes.length() + OVERHEAD_BYTES;
            spare.push(frame);
        } else if (hadEffect) {
            schedule(frame, now + roundNanos());
        } else {
            frame.time = now;
            frame.idle = true;
        }
    }

    /** An idle frame has gone on circling, so it next passes a whole number of rounds after its last pass. */
    private void scheduleWoken(long now) {
        long round = roundNanos();
        for (int number = woken.nextSetBit(0); number >= 0; number = woken.nextSetBit(number + 1)) {
            Frame frame = frames.get(number);
            if (frame.idle) {
                schedule(frame, now + round - (now - frame.time) % round);
            }
        }
        woken.clear();
    }

    private void schedule(Frame frame, long time) {
        frame.idle = false;
        frame.time = time;
        frame.order = scheduled++;
        active.add(frame);
    }

    /** One-to-one. The map places a key by its low bits, which all the cells of a register share. */
    private static long spread(long cell) {
        return cell * 0x9e3779b97f4a7c15L;
    }

    private long roundNanos() {
        return Math.max(PIPELINE_NANOS, Math.round((double) bytesInRound * nanosPerByte));
    }
}
