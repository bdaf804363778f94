package io.reachbench.bmv2;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters;
import io.reachbench.net.Environment;
import io.reachbench.p4.runtime.Program;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.TableChange;
import io.reachbench.softswitch.DataPlane;
import io.reachbench.softswitch.TableTarget;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * Gives the software switch and BMv2 the same frames and table changes, and throws {@link RunFailedException} at the
 * first frame that they do not both send, byte for byte.
 *
 * <p>BMv2 keeps packets in order, but says nothing when it drops one. So frames go in batches, too small to fill any of
 * its queues, and each batch ends with a fence: a frame that the program answers. What BMv2 sends up to that answer must
 * be just what the software switch sent, in order; only the copies of one packet may change places. Tables change only
 * between batches, so both switches see a change at the same packet.
 */
public final class DifferentialChecker implements TableTarget, AutoCloseable {
    private static final int BATCH = 64;
    private static final Duration FRAME_TIMEOUT = Duration.ofSeconds(10);

    /** A packet that is on its way through BMv2, and what is still to come of it. */
    private record Sent(String name, Blob frame, List<Blob> awaited) {}

    private final DataPlane software;
    private final VethPair link;
    private final FrameSocket socket;
    private final SimpleSwitch bmv2;
    private final Supplier<byte[]> fences;
    private final Queue<Sent> batch = new ArrayDeque<>();
    private long packets;
    private long compared;

    /** @param fences makes frames that the program answers in its present state, each with an answer of its own */
    public DifferentialChecker(Program program, Bmv2Program sameProgram, Supplier<byte[]> fences) {
        this.fences = fences;
        Environment noNetwork = new Environment(
                (to, data, offset, length) -> {}, Clock.SYSTEM, new SplittableRandom(0), new Counters());
        software = new DataPlane(program, DataPlane.Options.DEFAULT, VethPair.SWITCH, noNetwork);
        link = VethPair.forFrames();
        try {
            socket = new FrameSocket(link);
            try {
                bmv2 = new SimpleSwitch(sameProgram, link, reportedByAwait -> {});
            } catch (RuntimeException e) {
                socket.close();
                throw e;
            }
        } catch (RuntimeException e) {
            link.close();
            throw e;
        }
    }

    /** Returns what the software switch sends for the frame. BMv2's answer is checked by the next {@link #flush}. */
    public List<byte[]> send(byte[] frame) {
        List<byte[]> outputs = sendToBoth("packet " + ++packets, frame);
        if (batch.size() == BATCH) {
            flush();
        }
        return outputs;
    }

    @Override
    public void apply(TableChange change) {
        flush();
        software.apply(change);
        bmv2.apply(change);
    }

    /** Waits until BMv2 has handled every frame so far, and checks what it sent. */
    public void flush() {
        if (batch.isEmpty()) {
            return;
        }
        List<byte[]> answers = sendToBoth("the fence after packet " + packets, fences.get());
        if (answers.isEmpty()) {
            throw new BadInputException("the program does not answer the controller, so nothing can be compared");
        }
        List<String> dropped = new ArrayList<>();
        for (Sent sent = batch.poll(); sent != null; sent = batch.poll()) {
            if (sent.awaited.isEmpty()) {
                dropped.add(sent.name);
            } else {
                await(sent, dropped);
                dropped.clear();
            }
        }
        compared -= answers.size();
    }

    /** How many frames both switches have sent alike, apart from the answers to fences. */
    public long framesCompared() {
        return compared;
    }

    private List<byte[]> sendToBoth(String name, byte[] frame) {
        List<byte[]> outputs = new ArrayList<>();
        software.process(frame, (port, out, offset, length) -> {
            if (port != SimpleSwitch.PORT) {
                throw new RunFailedException("the program sends " + name + " to port " + port
                        + ", where BMv2 would lose it: only port " + SimpleSwitch.PORT + " has a link");
            }
            outputs.add(Arrays.copyOfRange(out, offset, offset + length));
        });
        batch.add(new Sent(
                name,
                Blob.of(frame),
                new ArrayList<>(outputs.stream().map(Blob::of).toList())));
        socket.send(frame);
        return outputs;
    }

    private void await(Sent sent, List<String> droppedJustBefore) {
        while (!sent.awaited.isEmpty()) {
            Optional<byte[]> received = socket.receive(FRAME_TIMEOUT);
            int match =
                    received.map(frame -> sent.awaited.indexOf(Blob.of(frame))).orElse(-1);
            if (match < 0) {
                bmv2.requireAlive();
                throw new RunFailedException(difference(sent, received, droppedJustBefore));
            }
            sent.awaited.remove(match);
            compared++;
        }
    }

    private static String difference(Sent sent, Optional<byte[]> received, List<String> droppedJustBefore) {
        HexFormat hex = HexFormat.of();
        byte[] expected = sent.awaited.get(0).array();
        return "the switches differ at " + sent.name
                + received.map(frame -> ", from byte " + Arrays.mismatch(expected, frame) + " of the frame")
                        .orElse("")
                + "\n  in:       " + hex.formatHex(sent.frame.array())
                + "\n  software: " + hex.formatHex(expected)
                + "\n  BMv2:     "
                + received.map(hex::formatHex).orElse("nothing in " + FRAME_TIMEOUT.toSeconds() + " s")
                + (droppedJustBefore.isEmpty()
                        ? ""
                        : "\n  Just before, the software switch dropped " + String.join(", ", droppedJustBefore) + ".");
    }

    @Override
    public void close() {
        try (link;
                socket) {
            bmv2.close();
        }
    }
}
