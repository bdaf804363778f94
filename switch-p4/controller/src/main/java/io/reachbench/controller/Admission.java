package io.reachbench.controller;

import io.reachbench.api.CachePolicy;
import io.reachbench.api.RunFailedException;
import io.reachbench.protocol.Blob;
import io.reachbench.text.PluginCalls;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Gives a reported key a free slot. If there is none, it reads the slots that the policy names, and lets that decide. */
final class Admission {
    private static final int MAX_QUEUED_REPORTS = 8192;
    private static final int MAX_IN_PROGRESS = 128;
    private static final int MAX_READINGS = 64;

    /** The highest count at which the switch repeats a report. Its counts stop at 255. */
    private static final int MAX_THRESHOLD = 192;

    private record SlotReading(Cache cache, CachedKey resident, int count) implements CachePolicy.Reading {
        @Override
        public int slot() {
            return cache.placeOf(resident);
        }

        @Override
        public byte[] key() {
            return resident.key.array().clone();
        }

        @Override
        public boolean isEvictable() {
            return resident.settled;
        }
    }

    private final Cache cache;
    private final SlotRegisters slots;
    private final BiConsumer<CachedKey, Runnable> drain;
    private final ControllerCounters counters;
    private final PluginCalls calls;
    private final CachePolicy.Chooser chooser;
    private final Map<Blob, Integer> reports = new LinkedHashMap<>();
    private int sampling;
    private boolean clearing;

    Admission(
            CachePolicy.Chooser chooser,
            PluginCalls calls,
            Cache cache,
            SlotRegisters slots,
            BiConsumer<CachedKey, Runnable> drain,
            ControllerCounters counters) {
        this.chooser = chooser;
        this.calls = calls;
        this.cache = cache;
        this.slots = slots;
        this.drain = drain;
        this.counters = counters;
    }

    /** Has the switch's counts cleared as often as the policy asks. */
    void scheduleClearing(Periodic periodic) {
        calls.run(() -> {
            if (!chooser.clearPeriod().isZero()) {
                periodic.every(chooser.clearPeriod(), this::clearCounts);
            }
        });
    }

    void report(Blob key, int frequency) {
        if (reports.size() < MAX_QUEUED_REPORTS || reports.containsKey(key)) {
            reports.merge(key, frequency, Math::max);
        } else {
            counters.reportsDropped.increment();
        }
    }

    /** Handles as many reports as there is room for. */
    void advance() {
        while (!reports.isEmpty() && !cache.isFrozen() && sampling + cache.changing() < MAX_IN_PROGRESS) {
            Blob key = reports.keySet().iterator().next();
            int frequency = reports.remove(key);
            if (cache.keys().contains(key)) {
                continue;
            }
            if (cache.hasFreeSlot()) {
                cache.admit(key, frequency);
            } else {
                sample(readings -> decide(key, frequency, readings));
            }
        }
    }

    private void clearCounts() {
        if (!clearing) {
            clearing = true;
            slots.clearCounts(() -> clearing = false);
        }
    }

    private void sample(Consumer<List<CachePolicy.Reading>> then) {
        int[] chosen = calls.get(chooser::slotsToRead);
        int threshold = Math.max(0, Math.min(MAX_THRESHOLD, calls.get(chooser::threshold)));
        int size = cache.residents().size();
        if (chosen.length > MAX_READINGS || Arrays.stream(chosen).anyMatch(slot -> slot < 0 || slot >= size)) {
            throw new RunFailedException(calls.plugin() + " may read up to " + MAX_READINGS + " of the slots 0 to "
                    + (size - 1) + ", and asks for "
                    + Arrays.toString(Arrays.copyOf(chosen, Math.min(chosen.length, MAX_READINGS + 1))));
        }
        sampling++;
        List<CachePolicy.Reading> readings = new ArrayList<>();
        Countdown all = new Countdown(() -> then.accept(readings));
        for (int slot : chosen) {
            CachedKey resident = cache.residents().get(slot);
            Runnable sampled = all.add();
            boolean wasSettled = resident.settled;
            slots.readFrequency(resident, threshold, reply -> {
                if (wasSettled) {
                    readings.add(new SlotReading(cache, resident, reply.frequency()));
                }
                sampled.run();
            });
        }
        all.seal();
    }

    private void decide(Blob key, int frequency, List<CachePolicy.Reading> readings) {
        sampling--;
        if (cache.isFrozen()) {
            report(key, frequency);
        } else if (!cache.keys().contains(key)) {
            calls.get(() -> chooser.victim(key.array().clone(), frequency, readings))
                    .ifPresent(victim -> replace(victim, key, frequency));
        }
    }

    private void replace(CachePolicy.Reading victim, Blob key, int frequency) {
        if (!(victim instanceof SlotReading reading) || !reading.cache().equals(cache)) {
            throw new RunFailedException(calls.plugin() + " chose a reading that it was not given in this epoch");
        } else if (reading.isEvictable()) {
            cache.replace(reading.resident(), key, frequency, drain);
        }
    }
}
