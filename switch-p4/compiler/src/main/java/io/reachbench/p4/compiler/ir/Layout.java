package io.reachbench.p4.compiler.ir;

import java.util.BitSet;
import java.util.List;

/**
 * Where the lowering put things, for the optimizer and the analyses.
 *
 * @param headers those of the packet's headers that are outside stacks and have a fixed, whole number of bytes
 * @param indexed the words that may be reached by an address worked out at run time
 * @param spare the first of {@link #SPARE_WORDS} words that the lowering does not use
 */
public record Layout(List<Header> headers, BitSet indexed, int spare) {
    public static final int SPARE_WORDS = 3;

    /**
     * @param address of the word that says whether it is valid, which its fields follow
     * @param offsetWord a word that travels with the packet, and that the lowering does not use
     * @param home where the packet buffer has room for it, before the frame
     */
    public record Header(
            String type, int address, int words, List<Field> fields, int bytes, int offsetWord, int home) {}

    /** {@code offset} is in bits from the start of the header. */
    public record Field(int address, int offset, int width) {}
}
