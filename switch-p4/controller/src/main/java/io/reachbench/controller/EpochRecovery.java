package io.reachbench.controller;

import io.reachbench.api.RunFailedException;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.RecordHolder;
import io.reachbench.protocol.control.TableChange;
import io.reachbench.protocol.partition.TokenRange;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.protocol.rack.Versions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Opens a new epoch. Every start is a recovery, and so is every restart of the switch.
 *
 * <ol>
 *   <li>Raise the epoch on every server, durably.
 *   <li>Store the records that only the slots had. A switch that kept its state is closed and emptied. For one that
 *       lost it, wait until every client on the stored list has handed over its preserved records, or has had them
 *       replayed from its file.
 *   <li>Bring home the copies that servers hold for other partitions, whichever design made them.
 *   <li>Clear the switch and open it.
 * </ol>
 */
final class EpochRecovery {
    /** Is told of each step of the recovery. */
    interface Listener {
        /** Returns the test of whether the clients have handed over everything from before this epoch. */
        BooleanSupplier epochRaised(int epoch, ServerPeers servers, List<RecordHolder> holders);

        /** The switch still has its slots, so no client's records are needed. */
        void switchKeptItsState();

        /** {@code keptKeys} are the keys that the switch had, if it kept its state. */
        void opened(int epoch, ServerPeers servers, TableUpdater tables, List<Blob> keptKeys);
    }

    private final RackAddresses addresses;
    private final ControllerConfig config;
    private final ControlPeers peers;
    private final long boot;
    private final ControllerCounters counters;
    private final Listener listener;
    private @Nullable TableUpdater tables;
    private @Nullable Runnable awaitingClients;

    EpochRecovery(
            RackAddresses addresses,
            ControllerConfig config,
            ControlPeers peers,
            long boot,
            ControllerCounters counters,
            Listener listener) {
        this.addresses = addresses;
        this.config = config;
        this.peers = peers;
        this.boot = boot;
        this.counters = counters;
        this.listener = listener;
    }

    void start() {
        raiseEpoch(config.initialNumbers().epoch(), stored -> {
            int highest =
                    stored.stream().mapToInt(Message.ServerState::epoch).max().orElseThrow();
            if (highest >= Versions.MAX_EPOCH) {
                throw new RunFailedException("this data has been through " + highest + " starts, which is the limit");
            }
            List<TokenRange> shares =
                    stored.stream().map(Message.ServerState::share).toList();
            ServerPeers servers = new ServerPeers(peers.servers, shares, counters);
            raiseEpoch(
                    highest + 1,
                    raised -> RecordHolders.read(
                            servers.first(), new ArrayList<>(), holders -> claim(highest + 1, servers, holders)));
        });
    }

    /** Takes the next step if it can. Call after every event. */
    void advance() {
        if (awaitingClients != null) {
            awaitingClients.run();
        }
        if (tables != null) {
            tables.flush();
        }
    }

    private void raiseEpoch(int atLeast, Consumer<List<Message.ServerState>> then) {
        Message.ServerState[] states = new Message.ServerState[peers.servers.size()];
        Countdown all = new Countdown(() -> then.accept(Arrays.asList(states)));
        for (int i = 0; i < states.length; i++) {
            int server = i;
            Runnable answered = all.add();
            peers.servers.get(i).ask(new Message.RaiseEpoch(atLeast), Message.ServerState.class, state -> {
                states[server] = state;
                answered.run();
            });
        }
        all.seal();
    }

    private void claim(int epoch, ServerPeers servers, List<RecordHolder> holders) {
        BooleanSupplier handedOver = listener.epochRaised(epoch, servers, holders);
        TableUpdater claimed = new TableUpdater(peers.management, boot, epoch);
        tables = claimed;
        claimed.claim(state -> {
            if (state.clearedIn() > 0) {
                listener.switchKeptItsState();
                // The servers had every earlier record when it was last cleared, so its slots hold all that they lack.
                Runnable closed = () -> readResidents(new ArrayList<>(), residents -> {
                    List<Blob> keys =
                            residents.stream().map(resident -> resident.key).toList();
                    drain(state.clearedIn(), residents, servers, () -> open(epoch, servers, claimed, keys));
                });
                claimed.change(TableEntries.closing(state.clearedIn()), closed);
                return;
            }
            awaitingClients = () -> {
                if (handedOver.getAsBoolean()) {
                    awaitingClients = null;
                    open(epoch, servers, claimed, List.of());
                }
            };
        });
    }

    private void readResidents(List<CachedKey> soFar, Consumer<List<CachedKey>> then) {
        peers.management.ask(new Message.ReadCookies(boot, soFar.size()), Message.Cookies.class, page -> {
            page.cookies().forEach(cookie -> soFar.add(CachedKey.fromCookie(cookie)));
            if (page.cookies().isEmpty()) {
                then.accept(soFar);
            } else {
                readResidents(soFar, then);
            }
        });
    }

    private void drain(int oldEpoch, List<CachedKey> residents, ServerPeers servers, Runnable then) {
        SlotRegisters slots = new SlotRegisters(peers.dataPlane, oldEpoch, config);
        BiConsumer<CachedKey, Runnable> evict = (resident, drained) -> slots.evict(resident, slot -> {
            if (slot.dirty()) {
                counters.recoveredRecords.increment();
                counters.recoveredSlots.increment();
                servers.writeBack(slot.recordOf(resident), drained);
            } else {
                drained.run();
            }
        });
        Countdown.forEach(residents, evict, then);
    }

    private void open(int epoch, ServerPeers servers, TableUpdater claimed, List<Blob> keptKeys) {
        List<TableChange> changes = TableEntries.opening(epoch, addresses, servers.shares(), config.admission());
        Runnable opened = () -> listener.opened(epoch, servers, claimed, keptKeys);
        new CopyTransfers(servers).bringAllHome(() -> Countdown.forEach(changes, claimed::change, opened));
    }
}
