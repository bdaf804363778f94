package io.reachbench.controller;

import io.reachbench.api.ControlPlane;
import io.reachbench.api.Design;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.net.Address;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.TableChange;
import io.reachbench.protocol.rack.RackDesign;
import io.reachbench.text.PluginCalls;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Runs a design's part of the controller during one epoch, and checks what it asks for. */
final class DesignController implements ControlPlane {
    private static final int MAX_UNANSWERED = 65_536;
    private static final int MAX_REPLICAS = 256;
    private static final int MAX_OP = 255;

    /** The parts of the epoch that a design acts on. */
    record Parts(Cache cache, SlotRegisters slots, TableUpdater tables, CopyTransfers copies, Periodic periodic) {}

    private final RackDesign design;
    private final PluginCalls calls;
    private final List<Long> servers;
    private final Parts parts;
    private final Design.Controller application;
    private int unanswered;

    DesignController(Settings settings, RackDesign design, List<Long> servers, Parts parts) {
        this.design = design;
        this.servers = servers;
        this.parts = parts;
        calls = design.calls();
        application = calls.get(() -> design.plugin().controller(settings, this));
    }

    /** Runs {@code then} once the design has said that the slot may be evicted or cut. */
    void drain(CachedKey resident, Runnable then) {
        AtomicBoolean ended = new AtomicBoolean();
        calls.run(() -> application.drain(resident.slot, () -> {
            if (ended.getAndSet(true)) {
                throw new RunFailedException("it ended the draining of slot " + resident.slot + " twice");
            }
            then.run();
        }));
    }

    @Override
    public List<InetSocketAddress> servers() {
        return servers.stream().map(Address::toSocketAddress).toList();
    }

    @Override
    public void add(String table, long[] key, String action, long... arguments) {
        change(new TableChange.Add(
                table, TableEntries.exact(key), action, TableEntries.numbers(arguments), Blob.EMPTY));
    }

    @Override
    public void remove(String table, long[] key) {
        change(new TableChange.Remove(table, TableEntries.exact(key)));
    }

    @Override
    public void setDefault(String table, String action, long... arguments) {
        change(new TableChange.SetDefault(table, action, TableEntries.numbers(arguments)));
    }

    @Override
    public void multicast(int group, int... ports) {
        require(ports.length <= MAX_REPLICAS, "a multicast group has up to " + MAX_REPLICAS + " ports");
        change(new TableChange.Multicast(group, Arrays.stream(ports).boxed().toList()));
    }

    @Override
    public void ask(int op, int slot, byte[] header, Consumer<ByteBuffer> answer) {
        require(
                op >= FIRST_OP && op <= MAX_OP,
                "a design's op codes are " + FIRST_OP + " to " + MAX_OP + ", not " + op);
        require(
                header.length == design.headerBytes(),
                "its header has " + design.headerBytes() + " bytes, not " + header.length);
        int generation =
                parts.cache().at(slot).map(resident -> resident.generation).orElse(0);
        begin();
        parts.slots()
                .askForDesign(
                        op,
                        slot,
                        generation,
                        header,
                        reply -> end(() -> answer.accept(
                                ByteBuffer.wrap(reply.designHeader().array()))));
    }

    @Override
    public void bringHome(int slot, int server, Runnable then) {
        require(server >= 0 && server < servers.size(), "there is no server " + server);
        CachedKey resident =
                parts.cache().at(slot).orElseThrow(() -> new RunFailedException("slot " + slot + " has no key"));
        begin();
        parts.copies().bringHome(server, resident.key, () -> end(then));
    }

    @Override
    public void every(Duration period, Runnable task) {
        parts.periodic().every(period, () -> calls.run(task));
    }

    private void change(TableChange change) {
        // It throws now, and so names the design, if the change is too large to send.
        var unused = MessageCodec.page(List.of(change), 0);
        begin();
        parts.tables().change(change, () -> unanswered--);
    }

    private void begin() {
        require(++unanswered <= MAX_UNANSWERED, "it has more than " + MAX_UNANSWERED + " unanswered calls");
    }

    private void end(Runnable then) {
        unanswered--;
        calls.run(then);
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new RunFailedException(otherwise);
        }
    }
}
