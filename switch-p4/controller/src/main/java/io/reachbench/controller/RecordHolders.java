package io.reachbench.controller;

import io.reachbench.protocol.control.ControlPeer;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.RecordHolder;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The clients that may hold the only copy of a record outside the switch, during one epoch. A client is served only once it is on
 * this list, and the first server stores the list. So a recovery knows whose records it needs, even if the controller and
 * those clients have died too.
 */
final class RecordHolders {
    private static final class Entry {
        final RecordHolder holder;
        boolean stored;

        /** It has nothing left from an earlier epoch. */
        boolean settled;

        /** Identifies the attempt to remove it after its lease ran out. A heartbeat cancels the attempt. */
        @Nullable
        Object retiring;

        Entry(RecordHolder holder) {
            this.holder = holder;
        }
    }

    private final int epoch;
    private final ControlPeer server;
    private final ClientLeases leases;
    private final Map<Long, Entry> byClient = new LinkedHashMap<>();
    private final BitSet indexes = new BitSet();
    private Runnable onEmpty = () -> {};
    private final Countdown changes = new Countdown(() -> onEmpty.run());
    private long sequence;
    private boolean open;
    private boolean closed;

    RecordHolders(int epoch, List<RecordHolder> stored, ControlPeer server, ClientLeases leases) {
        this.epoch = epoch;
        this.server = server;
        this.leases = leases;
        for (RecordHolder holder : stored) {
            Entry entry = new Entry(holder);
            entry.stored = true;
            if (byClient.putIfAbsent(holder.client(), entry) == null) {
                indexes.set(holder.index());
            } else {
                store(RecordHolder.vacant(holder.index()), () -> {});
            }
        }
    }

    /** Reads the stored list. Call it once the epoch is raised, which stops an earlier controller's changes. */
    static void read(ControlPeer server, List<RecordHolder> soFar, Consumer<List<RecordHolder>> then) {
        int next = soFar.isEmpty() ? 0 : soFar.get(soFar.size() - 1).index() + 1;
        server.ask(new Message.ReadHolders(next), Message.Holders.class, page -> {
            if (soFar.addAll(page.holders())) {
                read(server, soFar, then);
            } else {
                then.accept(soFar);
            }
        });
    }

    /** Takes note of a heartbeat. {@code onStored} runs if this puts the member on the list. */
    void heard(ClientLeases.Member member, Runnable onStored) {
        Entry known = byClient.get(member.client);
        int index = indexes.nextClearBit(0);
        if (known != null) {
            known.retiring = null;
            known.settled |= member.settledIn >= epoch;
        } else if (member.folder.id() != 0 && !closed && index < RecordHolder.MAX_HOLDERS) {
            Entry entry = new Entry(new RecordHolder(index, member.client, member.folder));
            entry.settled = true;
            byClient.put(member.client, entry);
            indexes.set(index);
            store(entry.holder, () -> {
                entry.stored = true;
                onStored.run();
            });
        }
    }

    boolean mayBeServed(ClientLeases.Member member) {
        Entry entry = byClient.get(member.client);
        return entry == null ? member.folder.id() == 0 : entry.stored;
    }

    boolean allSettled() {
        return byClient.values().stream().allMatch(entry -> entry.settled);
    }

    /** Those that the recovery waits for, and that are silent. */
    List<RecordHolder> absent() {
        return byClient.values().stream()
                .filter(entry -> !entry.settled && !leases.isMember(entry.holder.client()))
                .map(entry -> entry.holder)
                .toList();
    }

    List<Message.HolderState> statesFrom(int firstIndex) {
        return byClient.values().stream()
                .filter(entry -> entry.holder.index() >= firstIndex)
                .sorted(Comparator.comparingInt(entry -> entry.holder.index()))
                .map(entry ->
                        new Message.HolderState(entry.holder, !entry.settled, leases.isMember(entry.holder.client())))
                .toList();
    }

    /** They stay on the stored list, in case the switch dies before its slots are written back. */
    void awaitNone() {
        byClient.values().forEach(entry -> entry.settled = true);
    }

    /** The switch is open, so the servers have all that any client got in an earlier epoch. */
    void open() {
        open = true;
        for (Entry entry : List.copyOf(byClient.values())) {
            if (!leases.isMember(entry.holder.client())) {
                remove(entry.holder.client());
            }
        }
    }

    /** Removes the clients whose leases have run out, each after {@code makeSafe} has got their records to the servers. */
    void retireSilent(Consumer<Runnable> makeSafe) {
        for (Entry entry : byClient.values()) {
            if (open && entry.retiring == null && !leases.isMember(entry.holder.client())) {
                Object attempt = new Object();
                entry.retiring = attempt;
                makeSafe.accept(() -> {
                    if (attempt.equals(entry.retiring)) {
                        remove(entry.holder.client());
                    }
                });
            }
        }
    }

    /** Returns whether the recovery was waiting for that client. */
    boolean awaits(long client) {
        Entry entry = byClient.get(client);
        return entry != null && !entry.settled;
    }

    /** Call only for a client that holds nothing that the servers lack. */
    void remove(long client) {
        Entry entry = byClient.remove(client);
        if (entry != null) {
            entry.retiring = null;
            indexes.clear(entry.holder.index());
            store(RecordHolder.vacant(entry.holder.index()), () -> {});
        }
    }

    /** The switch is closed permanently and written back. Runs {@code then} once the stored list is empty. */
    void close(Runnable then) {
        closed = true;
        List.copyOf(byClient.keySet()).forEach(this::remove);
        onEmpty = then;
        changes.seal();
    }

    private void store(RecordHolder holder, Runnable then) {
        Runnable ended = changes.add();
        server.ask(new Message.StoreHolder(epoch, ++sequence, holder), Message.Done.class, done -> {
            then.run();
            ended.run();
        });
    }
}
