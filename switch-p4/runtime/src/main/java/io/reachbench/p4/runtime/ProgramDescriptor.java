package io.reachbench.p4.runtime;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What the runtime needs to know about a program besides its code. P4 has no recursion, so every variable has a fixed
 * address in one array of 64-bit words: first the {@link Intrinsic} words, then the user's metadata, the headers, and
 * last the locals. A value takes as many words as it needs, least significant first, with unused bits zero.
 *
 * @param metadataEnd the address after the user's metadata
 * @param headersEnd the address after the headers; what lies below it travels with a packet
 * @param fieldLists the addresses that each {@code @field_list} preserves
 * @param labels the lines of a trace that are known at compile time
 */
public record ProgramDescriptor(
        int metadataEnd,
        int headersEnd,
        int memoryWords,
        Map<Integer, List<Integer>> fieldLists,
        List<TableSpec> tables,
        List<Cells> arrays,
        List<String> labels) {

    /** A register, or a counter, whose cells are two words: packets and bytes. */
    public record Cells(String name, boolean counter, int size, int width) {
        /** Narrow cells are packed, so that more of a sketch stays in the processor's caches. */
        public int storedBits() {
            return width <= 8 ? 8 : width <= 16 ? 16 : width <= 32 ? 32 : 64 * Arithmetic.words(width);
        }
    }

    /** The program that runs this code. */
    public Program program(Stages stages) {
        return random -> new Pipeline(this, stages, new PipelineState(this, random, true));
    }

    /** The program whose code calls {@link TracingPipelineState}, which writes to {@code lines}. */
    public Program traced(Stages tracing, Consumer<String> lines) {
        return random -> new Pipeline(this, tracing, new TracingPipelineState(this, random, lines));
    }

    /** The program whose code calls {@link CoveragePipelineState#reach}, which sets the flags in {@code reached}. */
    public Program covered(Stages recording, boolean[] reached) {
        return random -> new Pipeline(this, recording, new CoveragePipelineState(this, random, reached));
    }
}
