package io.reachbench.p4.compiler;

/** What bounds the time and memory that any input can take. docs/reference/p4-subset.md lists these. */
final class Limits {
    static final int SOURCE_BYTES = 1 << 20;
    static final int TOKENS = 1_000_000;
    static final int INCLUDE_DEPTH = 32;
    static final int INCLUDES = 1000;
    static final int NESTING = 300;
    static final int TYPE_NESTING = 32;
    static final int WIDTH_BITS = 16_384;
    static final int TYPE_WORDS = 1 << 16;
    static final int MEMORY_WORDS = 1 << 20;
    static final int STEPS = 200_000;
    static final long STATE_BYTES = 1L << 30;
    static final int PARSER_LOOPS = 10_000;
    static final int ORDER_CHECK_STEPS = 10_000_000;

    private Limits() {}
}
