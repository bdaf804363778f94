package io.reachbench.controller;

import io.reachbench.api.RunFailedException;
import io.reachbench.protocol.control.ControlPeer;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.TableChange;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/** Changes the switch's tables in order: one datagram at a time, each holding as many changes as have queued up. */
final class TableUpdater {
    private static final int MAX_BATCH = 64;

    private record Queued(TableChange change, Runnable then) {}

    private final ControlPeer management;
    private final long boot;
    private final int epoch;
    private final Queue<Queued> queue = new ArrayDeque<>();
    private long sequence;
    private boolean busy;

    TableUpdater(ControlPeer management, long boot, int epoch) {
        this.management = management;
        this.boot = boot;
        this.epoch = epoch;
    }

    /** Makes the switch ignore earlier controllers, and passes on the state that they left it in. */
    void claim(Consumer<Message.SwitchState> then) {
        send(List.of(), then);
    }

    void change(TableChange change, Runnable then) {
        queue.add(new Queued(change, then));
    }

    /** Sends queued changes, unless some are on their way. */
    void flush() {
        if (busy || queue.isEmpty()) {
            return;
        }
        List<TableChange> head =
                queue.stream().limit(MAX_BATCH).map(Queued::change).toList();
        List<TableChange> batch = MessageCodec.page(head, 0);
        send(batch, state -> batch.forEach(applied -> queue.remove().then().run()));
    }

    private void send(List<TableChange> batch, Consumer<Message.SwitchState> then) {
        busy = true;
        management.ask(new Message.ChangeTables(boot, epoch, ++sequence, batch), Message.class, reply -> {
            if (!(reply instanceof Message.SwitchState state)) {
                String cause = reply instanceof Message.Refused refused ? refused.cause() : reply.toString();
                throw new RunFailedException("the switch's P4 program does not fit the controller: " + cause);
            }
            busy = false;
            then.accept(state);
        });
    }
}
