package io.reachbench.p4.compiler.fit;

/**
 * The limits of one pipe of a switch chip. They are from the Tofino back end of p4c ({@code
 * backends/tofino/bf-p4c/specs}) and Intel's public architecture document.
 */
public enum Target {
    TOFINO1("Tofino 1", 12, 64, 32, 4096),
    TOFINO2("Tofino 2", 20, 128, 128, 5120);

    static final int ALUS_PER_STAGE = 4;
    static final int TABLES_PER_STAGE = 16;
    static final int SRAM_BLOCKS_PER_STAGE = 80;
    static final int SRAM_BLOCK_BITS = 1024 * 128;
    static final int TCAM_BLOCKS_PER_STAGE = 24;
    static final int TCAM_BLOCK_ENTRIES = 512;
    static final int TCAM_KEY_BITS = 44;

    public final String title;
    final int stages;
    /** The widest cell of a stateful ALU, and how much of it the ALU can put out. */
    final int cellBits;

    final int outputBits;
    /** The containers that a table or an action can use. */
    final int headerBits;

    Target(String title, int stages, int cellBits, int outputBits, int headerBits) {
        this.title = title;
        this.stages = stages;
        this.cellBits = cellBits;
        this.outputBits = outputBits;
        this.headerBits = headerBits;
    }
}
