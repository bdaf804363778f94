package io.reachbench.p4.runtime;

import java.util.random.RandomGenerator;

/**
 * The state of a pipeline that records its branches. A check starts many thousands of these and uses a few cells of
 * each, so registers are allocated a page at a time, when first touched.
 */
public final class CoveragePipelineState extends PipelineState {
    private static final int PAGE_CELLS = 128;

    private final boolean[] reached;
    private final long[][][] pages;

    CoveragePipelineState(ProgramDescriptor descriptor, RandomGenerator random, boolean[] reached) {
        super(descriptor, random, false);
        this.reached = reached;
        pages = descriptor.arrays().stream()
                .map(cells -> new long[cells.size() / PAGE_CELLS + 1][])
                .toArray(long[][][]::new);
    }

    /** Pipelines on many threads share the flags, so one that is set is not written again. */
    public void reach(int branch, boolean taken) {
        if (taken && !reached[branch]) {
            reached[branch] = true;
        }
    }

    @Override
    public long readCell8(int array, int index) {
        return readCell64(array, index) & 0xff;
    }

    @Override
    public void writeCell8(int array, int index, long value) {
        writeCell64(array, index, value);
    }

    @Override
    public long readCell16(int array, int index) {
        return readCell64(array, index) & 0xffff;
    }

    @Override
    public void writeCell16(int array, int index, long value) {
        writeCell64(array, index, value);
    }

    @Override
    public long readCell32(int array, int index) {
        return readCell64(array, index) & 0xffffffffL;
    }

    @Override
    public void writeCell32(int array, int index, long value) {
        writeCell64(array, index, value);
    }

    @Override
    public long readCell64(int array, int index) {
        noteRead(array, index);
        return peek(array, index);
    }

    @Override
    long peek(int array, int index) {
        return page(array, index, 1)[index % PAGE_CELLS];
    }

    @Override
    public void writeCell64(int array, int index, long value) {
        noteWrite(array, index);
        page(array, index, 1)[index % PAGE_CELLS] = value;
    }

    @Override
    int inPage(int index) {
        return index % PAGE_CELLS;
    }

    @Override
    long[] page(int array, int index, int words) {
        long[][] ofArray = pages[array];
        if (ofArray[index / PAGE_CELLS] == null) {
            ofArray[index / PAGE_CELLS] = new long[PAGE_CELLS * words];
        }
        return ofArray[index / PAGE_CELLS];
    }
}
