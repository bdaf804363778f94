package io.reachbench.controller;

import io.reachbench.protocol.Blob;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;

/**
 * Which key has which slot, and the steps that change it: Reset, Add, Evict, Remove. Each waits for the one before to be
 * acknowledged, and none blocks a client.
 */
final class Cache {
    private final int capacity;
    private final SlotRegisters slots;
    private final TableUpdater tables;
    private final ServerPeers servers;
    private final ControllerCounters tally;
    private final CachedKeyIndex index;
    private final List<CachedKey> residents = new ArrayList<>();

    /** Those arriving and those leaving too, so that no key ever has two slots. */
    private final Set<Blob> keys = new LinkedHashSet<>();

    private int firstSlot;
    private int generation;
    private int warmUpTo;
    private long installed;
    private int changing;
    private boolean frozen;

    Cache(
            int capacity,
            SlotRegisters slots,
            TableUpdater tables,
            ServerPeers servers,
            CachedKeyIndex index,
            ControllerCounters tally) {
        this.index = index;
        this.capacity = capacity;
        this.slots = slots;
        this.tables = tables;
        this.servers = servers;
        this.tally = tally;
    }

    /** Call it before any key is admitted. */
    void numberFrom(InitialNumbers origin) {
        firstSlot = origin.slot();
        generation = origin.generation();
    }

    /** By slot. */
    List<CachedKey> residents() {
        return residents;
    }

    Collection<Blob> keys() {
        return keys;
    }

    boolean hasFreeSlot() {
        return residents.size() < capacity;
    }

    /** How many slots are between residents. */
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

    /** Gives a new key the slot of a settled resident. */
    void replace(CachedKey victim, Blob key, int frequency) {
        changing++;
        keys.add(key);
        victim.settled = false;
        LongConsumer remove = version -> tables.change(TableEntries.remove(victim), () -> {
            tally.evictions.increment();
            keys.remove(victim.key);
            index.depart(victim.key, version);
            CachedKey resident = new CachedKey(key, victim.slot, ++generation);
            residents.set(resident.slot - firstSlot, resident);
            install(resident, frequency);
        });
        slots.evict(victim, last -> {
            if (last.isAheadOf(victim)) {
                servers.writeBack(last.recordOf(victim), () -> remove.accept(last.version()));
            } else {
                remove.accept(last.version());
            }
        });
    }

    private void install(CachedKey resident, int frequency) {
        index.arrive(resident.key);
        slots.reset(
                resident,
                frequency,
                () -> tables.change(TableEntries.add(resident), () -> {
                    tally.admissions.increment();
                    resident.settled = true;
                    installed++;
                    changing--;
                }));
    }
}
