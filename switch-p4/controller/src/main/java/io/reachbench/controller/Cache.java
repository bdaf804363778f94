package io.reachbench.controller;

import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.TableChange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;

/**
 * Which key has which slot, and the steps that change it: Reset, Add, Evict, Remove. Each waits for the one before to be
 * acknowledged, and none blocks a client.
 */
final class Cache {
    private final int capacity;
    private final int firstSlot;
    private final SlotRegisters slots;
    private final TableUpdater tables;
    private final ServerPeers servers;
    private final ControllerCounters counters;
    private final CachedKeyIndex index;
    private final List<CachedKey> residents = new ArrayList<>();

    /** Includes the keys that are being added or evicted, so that no key ever has two slots. */
    private final Set<Blob> keys = new LinkedHashSet<>();

    private int generation;
    private int warmUpTo;
    private long installed;
    private int changing;
    private boolean frozen;

    Cache(
            ControllerConfig config,
            SlotRegisters slots,
            TableUpdater tables,
            ServerPeers servers,
            CachedKeyIndex index,
            ControllerCounters counters) {
        capacity = config.slots();
        firstSlot = config.initialNumbers().slot();
        generation = config.initialNumbers().generation();
        this.index = index;
        this.slots = slots;
        this.tables = tables;
        this.servers = servers;
        this.counters = counters;
    }

    /** The key in each slot, in slot order. */
    List<CachedKey> residents() {
        return residents;
    }

    Optional<CachedKey> at(int slot) {
        int place = slot - firstSlot;
        return place >= 0 && place < residents.size() ? Optional.of(residents.get(place)) : Optional.empty();
    }

    /** The place of a resident in {@link #residents}. */
    int placeOf(CachedKey resident) {
        return resident.slot - firstSlot;
    }

    Collection<Blob> keys() {
        return keys;
    }

    boolean hasFreeSlot() {
        return residents.size() < capacity;
    }

    /** How many slots are changing their key. */
    int changing() {
        return changing;
    }

    /** While it is frozen, no change may begin. A snapshot needs every slot to keep its key until it has been read. */
    void freeze(boolean freeze) {
        frozen = freeze;
    }

    boolean isFrozen() {
        return frozen;
    }

    /** Fills the free slots with the first of these keys. */
    void warm(List<Blob> hottest, int frequency) {
        for (Blob key : hottest) {
            if (hasFreeSlot() && !keys.contains(key)) {
                admit(key, frequency);
            }
        }
        warmUpTo = residents.size();
    }

    /** Whether the keys given to {@link #warm} have their entries. Those come first, so counting is enough. */
    boolean isWarm() {
        return installed >= warmUpTo;
    }

    /** Gives a new key a free slot. It starts empty, and fills from the traffic. */
    void admit(Blob key, int frequency) {
        changing++;
        keys.add(key);
        CachedKey resident = new CachedKey(key, firstSlot + residents.size(), ++generation);
        residents.add(resident);
        install(resident, frequency);
    }

    /** Gives a new key the slot of a settled resident, once {@code drain} has ended for that. */
    void replace(CachedKey victim, Blob key, int frequency, BiConsumer<CachedKey, Runnable> drain) {
        changing++;
        keys.add(key);
        victim.settled = false;
        LongConsumer remove = version -> tables.change(TableEntries.remove(victim.key), () -> {
            counters.evictions.increment();
            keys.remove(victim.key);
            index.depart(victim.key, version);
            CachedKey resident = new CachedKey(key, victim.slot, ++generation);
            residents.set(placeOf(resident), resident);
            install(resident, frequency);
        });
        drain.accept(
                victim,
                () -> slots.evict(victim, last -> {
                    if (last.isAheadOf(victim)) {
                        servers.writeBack(last.recordOf(victim), () -> remove.accept(last.version()));
                    } else {
                        remove.accept(last.version());
                    }
                }));
    }

    private void install(CachedKey resident, int frequency) {
        index.arrive(resident.key);
        Runnable added = () -> {
            counters.admissions.increment();
            resident.settled = true;
            installed++;
            changing--;
        };
        TableChange entry = TableEntries.add(resident.key, resident.slot, resident.toCookie());
        slots.reset(resident, frequency, () -> tables.change(entry, added));
    }
}
