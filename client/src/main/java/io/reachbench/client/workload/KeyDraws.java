package io.reachbench.client.workload;

import io.reachbench.api.Bytes;

/**
 * One thread's supply of requested keys. Drawing and hashing a record is a long chain of dependent multiplications, so
 * several are drawn in a row, which lets the CPU overlap their chains.
 */
final class KeyDraws {
    static final int BATCH = 64;

    private final Popularity.Chooser chooser;
    private final KeyNames names;
    private final long[] numbers;
    private int used;

    /** A {@code batch} of 1 is for draws that depend on when they are made. */
    KeyDraws(Popularity.Chooser chooser, KeyNames names, int batch) {
        this.chooser = chooser;
        this.names = names;
        numbers = new long[batch];
        used = batch;
    }

    void next(long existing, Bytes key) {
        if (used == numbers.length) {
            refill(existing);
        }
        names.format(numbers[used++], key);
    }

    private void refill(long existing) {
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = chooser.next(existing);
        }
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = names.numberOf(numbers[i]);
        }
        used = 0;
    }
}
