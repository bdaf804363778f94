package io.reachbench.controller;

/**
 * Where a controller's numbers begin. A real one begins at {@link #ZERO}. A simulation begins elsewhere, so that a short
 * schedule meets the numbers of a large rack that has run for long.
 *
 * @param slot the first slot
 * @param lane the first lane that may be leased
 * @param generation the generation before each epoch's first
 * @param cut the cut before each epoch's first
 * @param epoch the epoch before the first
 */
public record InitialNumbers(int slot, int lane, int generation, int cut, int epoch) {
    public static final InitialNumbers ZERO = new InitialNumbers(0, 0, 0, 0, 0);
}
