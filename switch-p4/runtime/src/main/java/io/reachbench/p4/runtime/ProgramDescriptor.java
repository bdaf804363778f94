package io.reachbench.p4.runtime;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What the runtime needs to know about a program besides its code. P4 has no recursion, so every variable has a fixed
 * address in one array of 64-bit words: first the {@link Intrinsic} words, then the user's metadata, the headers, and
 * last the locals. A value takes as many words as it needs, least significant first, with unused bits zero.
 *
 * @param metadataEnd the address after the user's metadata
 * @param headersEnd the address after the headers; what lies below it travels with a packet
 * @param frameStart the bytes that the packet buffer keeps before the frame, for headers that are not in the frame
 * @param fieldLists the addresses that each field list preserves
 * @param customCrcs the width of each hash whose parameters the control plane may set
 */
public record ProgramDescriptor(
        int metadataEnd,
        int headersEnd,
        int memoryWords,
        int frameStart,
        Map<Integer, List<Integer>> fieldLists,
        List<TableSpec> tables,
        List<Cells> arrays,
        List<TableSpec.Parameter> customCrcs,
        List<Message> messages) {

    /** A register, a counter or a meter. A direct one has a cell for each entry of its table. */
    public record Cells(String name, Kind kind, int size, int width) {
        public enum Kind {
            REGISTER,
            COUNTER,
            METER;

            @Override
            public String toString() {
                return name().toLowerCase(Locale.ROOT);
            }
        }

        /** A cell is two words: packets and bytes. */
        public static Cells counter(String name, int size) {
            return new Cells(name, Kind.COUNTER, size, 2 * Long.SIZE);
        }

        public static Cells meter(String name, int size) {
            return new Cells(name, Kind.METER, size, Meters.WORDS * Long.SIZE);
        }

        /** Narrow cells are packed, so that more of a sketch stays in the processor's caches. */
        public int storedBits() {
            return width <= 8 ? 8 : width <= 16 ? 16 : width <= 32 ? 32 : 64 * Arithmetic.words(width);
        }
    }

    /** What is known at compile time of a digest, a log message, a failure or a line of a trace. */
    public record Message(String text, List<Integer> valueWidths) {}

    /** The program that runs {@code code}, and once it is watched, code that reaches registers through the state. */
    public Program program(Stages.Code code, Supplier<Stages.Code> watched) {
        return random -> new Pipeline(new PipelineState(this, random, true), code, watched);
    }

    /** The program whose code calls {@link TracingPipelineState}, which writes to {@code lines}. */
    public Program traced(Stages.Code code, Consumer<String> lines) {
        return random -> new Pipeline(new TracingPipelineState(this, random, lines), code, () -> code);
    }

    /** The program whose code calls {@link CoveragePipelineState#reach}, which sets the flags in {@code reached}. */
    public Program covered(Stages.Code code, boolean[] reached) {
        return random -> new Pipeline(new CoveragePipelineState(this, random, reached), code, () -> code);
    }
}
