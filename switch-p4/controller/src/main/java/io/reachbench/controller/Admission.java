package io.reachbench.controller;

import io.reachbench.protocol.Blob;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.random.RandomGenerator;

/**
 * Decides whether a reported key gets a slot. For each report it asks the switch how hot a few random slots are, and
 * the new key replaces the coldest of the recent samples if it is clearly hotter. Remembering samples finds far colder
 * victims than a fresh few would, at the same cost in packets.
 *
 * <p>The samples also set a threshold for new keys, which the switch is told, so that it does not report keys that would only
 * be turned down.
 */
final class Admission {
    private static final int SAMPLES_PER_REPORT = 4;
    private static final int SAMPLES_REMEMBERED = 64;

    /** The threshold follows the third coldest of 64 samples. The very coldest is too often an outlier. */
    private static final int SAMPLES_PER_OUTLIER = 32;

    /** A count of n is uncertain by about its square root. Without a margin, equally hot keys keep trading places. */
    private static final double MARGIN_DEVIATIONS = 2.5;

    private static final int MIN_MARGIN = 2;

    /** The highest count at which the switch repeats a report. Its counts stop at 255. */
    private static final int MAX_THRESHOLD = 192;

    private static final int MAX_QUEUED_REPORTS = 8192;
    private static final int MAX_IN_PROGRESS = 128;

    private record Sample(CachedKey resident, int frequency) {}

    private final Cache cache;
    private final SlotRegisters slots;
    private final RandomGenerator random;
    private final ControllerCounters counters;
    private final Map<Blob, Integer> reports = new LinkedHashMap<>();
    private final Deque<Sample> samples = new ArrayDeque<>();
    private int sampling;
    private int threshold;

    Admission(Cache cache, SlotRegisters slots, RandomGenerator random, ControllerCounters counters) {
        this.cache = cache;
        this.slots = slots;
        this.random = random;
        this.counters = counters;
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
        Iterator<Map.Entry<Blob, Integer>> queued = reports.entrySet().iterator();
        while (queued.hasNext() && !cache.isFrozen() && sampling + cache.changing() < MAX_IN_PROGRESS) {
            Map.Entry<Blob, Integer> report = queued.next();
            Blob key = report.getKey();
            int frequency = report.getValue();
            queued.remove();
            if (cache.keys().contains(key)) {
                continue;
            }
            if (cache.hasFreeSlot()) {
                cache.admit(key, frequency);
            } else {
                sample(() -> decide(key, frequency));
            }
        }
    }

    private void sample(Runnable then) {
        sampling++;
        Countdown all = new Countdown(then);
        for (int i = 0; i < SAMPLES_PER_REPORT; i++) {
            CachedKey resident =
                    cache.residents().get(random.nextInt(cache.residents().size()));
            Runnable sampled = all.add();
            boolean wasSettled = resident.settled;
            slots.readFrequency(resident, threshold, reply -> {
                if (wasSettled) {
                    remember(new Sample(resident, reply.frequency()));
                }
                sampled.run();
            });
        }
        all.seal();
    }

    private void remember(Sample sample) {
        samples.removeIf(old -> old.resident().slot == sample.resident().slot);
        samples.add(sample);
        if (samples.size() > SAMPLES_REMEMBERED) {
            samples.remove();
        }
    }

    private void decide(Blob key, int frequency) {
        sampling--;
        if (cache.isFrozen()) {
            report(key, frequency);
            return;
        }
        threshold = Math.min(MAX_THRESHOLD, clearlyAbove(coldFrequency()));
        Sample coldest = null;
        for (Sample sample : samples) {
            if (sample.resident().settled && (coldest == null || sample.frequency() < coldest.frequency())) {
                coldest = sample;
            }
        }
        if (coldest != null
                && frequency >= Math.max(threshold, clearlyAbove(coldest.frequency()))
                && !cache.keys().contains(key)) {
            cache.replace(coldest.resident(), key, frequency);
        }
    }

    /** How hot the colder slots are. Samples of keys since evicted count too, or each eviction would raise the threshold. */
    private int coldFrequency() {
        return samples.stream()
                .mapToInt(Sample::frequency)
                .sorted()
                .skip(samples.size() / SAMPLES_PER_OUTLIER)
                .findFirst()
                .orElse(0);
    }

    private static int clearlyAbove(int frequency) {
        return frequency + MIN_MARGIN + (int) (MARGIN_DEVIATIONS * Math.sqrt(frequency));
    }
}
