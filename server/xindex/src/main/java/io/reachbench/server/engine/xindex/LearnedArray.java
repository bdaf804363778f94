package io.reachbench.server.engine.xindex;

import org.jspecify.annotations.Nullable;

/** A group's sorted array, with linear models that each cover an equal share of it. Immutable. */
final class LearnedArray {
    static final LearnedArray EMPTY = train(Keys.EMPTY, 1);

    final Keys keys;
    final double meanError;
    private final LinearModel[] models;
    private final @Nullable BloomFilter filter;

    private LearnedArray(Keys keys, LinearModel[] models, double meanError, @Nullable BloomFilter filter) {
        this.keys = keys;
        this.models = models;
        this.meanError = meanError;
        this.filter = filter;
    }

    static LearnedArray train(Keys keys, int modelCount) {
        LinearModel[] models = new LinearModel[modelCount];
        for (int i = 0; i < modelCount; i++) {
            models[i] = LinearModel.fit(keys.numbers, keys.size() * i / modelCount, keys.size() * (i + 1) / modelCount);
        }
        return new LearnedArray(keys, models, keys.meanError(number -> predict(models, number)), null);
    }

    /** With no hashes there is no filter. */
    LearnedArray filtered(int hashes) {
        return hashes == 0 ? this : new LearnedArray(keys, models, meanError, new BloomFilter(keys.numbers, hashes));
    }

    int modelCount() {
        return models.length;
    }

    @Nullable
    Cell find(long number, byte[] key, int length) {
        if (filter != null && !filter.mayContain(number)) {
            return null;
        }
        int at = search(number, key, length);
        return at < 0 ? null : keys.cells[at];
    }

    /** Answers as {@link java.util.Arrays#binarySearch} does. */
    int search(long number, byte[] key, int length) {
        return keys.search(number, key, length, predict(models, number));
    }

    private static int predict(LinearModel[] models, long number) {
        int model = models.length - 1;
        while (model > 0 && number < models[model].origin()) {
            model--;
        }
        return models[model].predict(number);
    }
}
