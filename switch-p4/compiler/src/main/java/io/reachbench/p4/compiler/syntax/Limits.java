package io.reachbench.p4.compiler.syntax;

/** The limits that bound the time and memory that any input can take. docs/reference/p4-subset.md lists these. */
public final class Limits {
    public static final int SOURCE_BYTES = 1 << 20;
    public static final int TOKENS = 1_000_000;
    public static final int INCLUDE_DEPTH = 32;
    public static final int INCLUDES = 1000;
    public static final int NESTING = 300;
    public static final int TYPE_NESTING = 32;
    public static final int WIDTH_BITS = 16_384;
    public static final int TYPE_WORDS = 1 << 16;
    public static final int MEMORY_WORDS = 1 << 20;
    public static final int STEPS = 200_000;
    public static final long STATE_BYTES = 1L << 30;
    public static final int FIELD_LIST_INDEX = 255;
    public static final int PARSER_LOOPS = 10_000;
    public static final int LOOP_ROUNDS = 100_000;
    public static final int ORDER_CHECK_STEPS = 10_000_000;

    private Limits() {}
}
