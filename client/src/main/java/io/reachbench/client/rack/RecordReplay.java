package io.reachbench.client.rack;

import io.reachbench.net.Clock;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.protocol.control.ControlPeer;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.RecordHolder;
import io.reachbench.protocol.control.SlotRecord;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hands over the records of dead clients in their place, one client at a time, so that a recovery can end. Any process
 * that can read their files may do so.
 */
public final class RecordReplay implements Node {
    /** Finds dead clients' records. */
    public interface Source {
        /** @throws IOException if they are out of reach or the client is alive. The message says which */
        List<SlotRecord> read(RecordHolder holder) throws IOException;
    }

    private final long controllerAddress;
    private final ControlPeer controller;
    private final RecordUploads uploads;
    private final Source source;
    private final Clock clock;
    private final Queue<RecordHolder> awaited = new ArrayDeque<>();
    private final Set<Long> holders = new HashSet<>();
    private final Set<Long> replayed = new HashSet<>();
    private final List<AbsentClient> unreached = new ArrayList<>();
    private long records;
    private long lastAnswer;
    private boolean ended;

    public RecordReplay(long controllerAddress, Source source, Environment environment) {
        this.controllerAddress = controllerAddress;
        this.source = source;
        controller =
                new ControlPeer(controllerAddress, RecordUploads.WINDOW, 2 * RackClient.HEARTBEAT_NANOS, environment);
        uploads = new RecordUploads(controller, environment.counters());
        clock = environment.clock();
        lastAnswer = clock.nanos();
        readHolders(0);
    }

    public boolean hasEnded() {
        return ended;
    }

    /** Why the controller does not take the records now, or null if it has not said so. */
    public @Nullable String refusal() {
        return controller.refuses() ? "the controller " + controller.problem() : null;
    }

    public long nanosWithoutProgress() {
        return clock.nanos() - lastAnswer;
    }

    /** How many records were handed over. */
    public long records() {
        return records;
    }

    public List<AbsentClient> unreached() {
        return List.copyOf(unreached);
    }

    /** Once this has ended: whether the controller listed that client, so that its file may be needed. */
    public boolean wasListed(long client) {
        return holders.contains(client);
    }

    public Set<Long> replayed() {
        return Set.copyOf(replayed);
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        Message message = from == controllerAddress ? MessageCodec.decode(datagram, length) : null;
        if (message != null && controller.answer(MessageCodec.id(datagram), message) && !controller.refuses()) {
            lastAnswer = clock.nanos();
        }
    }

    @Override
    public long tick() {
        return controller.tick(clock.nanos());
    }

    private void readHolders(int firstIndex) {
        controller.ask(new Message.ReadHolders(firstIndex), Message.HolderStates.class, page -> {
            List<Message.HolderState> states = page.holders();
            states.forEach(state -> holders.add(state.holder().client()));
            // A client that still has a lease uploads its own records. An unlocked file of its may be a stale copy.
            states.stream()
                    .filter(state -> state.awaited() && !state.heard())
                    .forEach(state -> awaited.add(state.holder()));
            if (states.isEmpty()) {
                replayNext();
            } else {
                readHolders(states.get(states.size() - 1).holder().index() + 1);
            }
        });
    }

    private void replayNext() {
        for (RecordHolder next = awaited.poll(); next != null; next = awaited.poll()) {
            try {
                replay(next.client(), source.read(next));
                return;
            } catch (IOException e) {
                unreached.add(new AbsentClient(
                        next.client(), next.folder().machine(), next.folder().path(), String.valueOf(e.getMessage())));
            }
        }
        ended = true;
    }

    private void replay(long client, List<SlotRecord> found) {
        uploads.send(
                found,
                () -> controller.ask(new Message.Replayed(client), Message.Done.class, done -> {
                    records += found.size();
                    replayed.add(client);
                    replayNext();
                }));
    }
}
