package io.reachbench.api;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * Decides which keys keep the slots of a full cache. {@code cache.policy} selects one by name. Register it in {@code
 * META-INF/services/io.reachbench.api.CachePolicy}. Whatever it decides, no write is lost and no read is stale.
 */
public interface CachePolicy {
    /** A slot's count, as it was read from the switch. */
    interface Reading {
        /** From 0. */
        int slot();

        byte[] key();

        /** How many of the key's requests the switch has counted, up to 255. */
        int count();

        /** False once the key's eviction has begun. */
        boolean isEvictable();
    }

    /** The policy during one epoch. The controller calls it on one thread, and it must not block. */
    interface Chooser {
        /** The slots to read for the next reported key. At most 64. */
        int[] slotsToRead();

        /**
         * Chooses the key that a reported one replaces, if any, by one of these readings or an earlier one.
         *
         * @param count the switch's estimate for the reported key
         * @param readings of those slots that were not changing their key
         */
        Optional<Reading> victim(byte[] key, int count, List<Reading> readings);

        /** The count, up to 192, below which the switch need not report a key. It is told with the next readings. */
        default int threshold() {
            return 0;
        }

        /** How often the switch's counts are cleared, or zero for never. */
        default Duration clearPeriod() {
            return Duration.ZERO;
        }
    }

    /** The value of {@code cache.policy} that selects it: lower-case letters, digits and underscores. */
    String name();

    /** The properties it reads. */
    default List<Setting<?>> settings() {
        return List.of();
    }

    /** Macros that change how {@code hotkeys.p4} counts. */
    default Map<String, String> defines(Settings settings) {
        return Map.of();
    }

    /** @param random the only source of chance that lets a seed repeat a simulation */
    Chooser start(Settings settings, int slots, RandomGenerator random);
}
