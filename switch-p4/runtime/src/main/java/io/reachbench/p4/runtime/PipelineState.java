package io.reachbench.p4.runtime;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The state of one pipeline, and the operations on it that generated code calls by name. Addresses are those of
 * {@link ProgramDescriptor}; offsets and widths are in bits.
 */
public sealed class PipelineState permits CoveragePipelineState, TracingPipelineState {
    final long[] memory;
    final MatchTable[] tables;
    /** Each register or counter has its cells in this or in one of the narrower arrays below. */
    final long[][] arrays;

    final CRC32 crc = new CRC32();
    final BitBuffer input = new BitBuffer();
    /** Collects the deparser's output, and before that the input of each hash. */
    final BitBuffer output = new BitBuffer();
    /** The bytes of the input that the parser has consumed. */
    int cursor;

    @Nullable
    StateWatcher watcher;

    private final byte[][] arrays8;
    private final short[][] arrays16;
    private final int[][] arrays32;
    private final RandomGenerator random;

    /** Without {@code denseRegisters} it allocates only the counters, and a subclass must hold the registers. */
    PipelineState(ProgramDescriptor descriptor, RandomGenerator random, boolean denseRegisters) {
        this.random = random;
        memory = new long[descriptor.memoryWords()];
        tables = new MatchTable[descriptor.tables().size()];
        Arrays.setAll(tables, i -> new MatchTable(descriptor.tables().get(i)));
        arrays = new long[descriptor.arrays().size()][];
        arrays8 = new byte[arrays.length][];
        arrays16 = new short[arrays.length][];
        arrays32 = new int[arrays.length][];
        for (int i = 0; i < arrays.length; i++) {
            ProgramDescriptor.Cells cells = descriptor.arrays().get(i);
            if (!denseRegisters && !cells.counter()) {
                continue;
            }
            switch (cells.storedBits()) {
                case 8 -> arrays8[i] = new byte[cells.size()];
                case 16 -> arrays16[i] = new short[cells.size()];
                case 32 -> arrays32[i] = new int[cells.size()];
                default -> arrays[i] = new long[cells.size() * Arithmetic.words(cells.width())];
            }
        }
    }

    public void copy(int to, int from, int words) {
        System.arraycopy(memory, from, memory, to, words);
    }

    public void clear(int address, int words) {
        Arrays.fill(memory, address, address + words, 0);
    }

    public long remainingBits() {
        return 8L * (input.length() - cursor);
    }

    public int packetLength() {
        return input.length();
    }

    public void advance(int bits) {
        cursor += bits >>> 3;
    }

    public long read(int offset, int width) {
        return input.get(cursor, offset, width);
    }

    /** Reads a value of any width into memory. */
    public void readWide(int address, int offset, int width) {
        int whole = width >>> 6;
        int top = width & 63;
        if (top != 0) {
            memory[address + whole] = read(offset, top);
        }
        if (((offset + top) & 7) == 0) {
            input.getWords(cursor + ((offset + top) >>> 3), memory, address, whole);
            return;
        }
        for (int i = 0; i < whole; i++) {
            memory[address + whole - 1 - i] = read(offset + top + 64 * i, 64);
        }
    }

    /** Reads a varbit into cleared memory: its width, then its bits in packet order, a word at a time. */
    public void readVarbit(int address, int offset, int width) {
        memory[address] = width;
        for (int done = 0; done < width; done += 64) {
            memory[address + 1 + done / 64] = read(offset + done, Math.min(64, width - done));
        }
    }

    public void writeVarbit(int address) {
        int width = (int) memory[address];
        for (int done = 0; done < width; done += 64) {
            output.put(memory[address + 1 + done / 64], Math.min(64, width - done));
        }
    }

    public void startHash() {
        output.clear();
    }

    public void write(long value, int width) {
        output.put(value, width);
    }

    /** Writes a value of any width from memory. */
    public void writeWide(int address, int width) {
        if ((width & 63) != 0) {
            output.put(memory[address + (width >>> 6)], width & 63);
        }
        output.putWords(memory, address, width >>> 6);
    }

    public void writePayload() {
        output.putBytes(input.bytes(), cursor, input.length());
    }

    /** Brings a hash below {@code max}, taking a max of zero as one, as BMv2 does. */
    public static long reduce(long hash, long max) {
        if (max == 0) {
            return 0;
        }
        return (hash | max) >= 0 ? hash % max : Long.remainderUnsigned(hash, max);
    }

    /** A uniform draw between two unsigned bounds, both included, of which the first is not the greater. */
    public long random(long low, long high) {
        noteOtherEffect();
        long span = high - low;
        if (span >= 0 && span != Long.MAX_VALUE) {
            return low + random.nextLong(span + 1);
        }
        long draw = random.nextLong();
        while (Long.compareUnsigned(draw, span) > 0) {
            draw = random.nextLong();
        }
        return low + draw;
    }

    public boolean lookup(int table) {
        return tables[table].lookup(memory);
    }

    // The generated code has checked each index against the array's size.

    public long readCell8(int array, int index) {
        noteRead(array, index);
        return Byte.toUnsignedLong(arrays8[array][index]);
    }

    public void writeCell8(int array, int index, long value) {
        noteWrite(array, index);
        arrays8[array][index] = (byte) value;
    }

    public long readCell16(int array, int index) {
        noteRead(array, index);
        return Short.toUnsignedLong(arrays16[array][index]);
    }

    public void writeCell16(int array, int index, long value) {
        noteWrite(array, index);
        arrays16[array][index] = (short) value;
    }

    public long readCell32(int array, int index) {
        noteRead(array, index);
        return Integer.toUnsignedLong(arrays32[array][index]);
    }

    public void writeCell32(int array, int index, long value) {
        noteWrite(array, index);
        arrays32[array][index] = (int) value;
    }

    public long readCell64(int array, int index) {
        noteRead(array, index);
        return arrays[array][index];
    }

    public void writeCell64(int array, int index, long value) {
        noteWrite(array, index);
        arrays[array][index] = value;
    }

    public void readWideCell(int array, int index, int address, int words) {
        noteRead(array, index);
        System.arraycopy(arrays[array], index * words, memory, address, words);
    }

    public void writeWideCell(int array, int index, int address, int words) {
        noteWrite(array, index);
        System.arraycopy(memory, address, arrays[array], index * words, words);
    }

    /** A register's cell of up to 64 bits, unseen by the watcher. */
    long peek(int array, int index) {
        if (arrays8[array] != null) {
            return Byte.toUnsignedLong(arrays8[array][index]);
        } else if (arrays16[array] != null) {
            return Short.toUnsignedLong(arrays16[array][index]);
        }
        return arrays32[array] != null ? Integer.toUnsignedLong(arrays32[array][index]) : arrays[array][index];
    }

    final void noteRead(int array, int index) {
        if (watcher != null) {
            watcher.read((long) index << 16 ^ array);
        }
    }

    final void noteWrite(int array, int index) {
        if (watcher != null) {
            watcher.written((long) index << 16 ^ array);
        }
    }

    private void noteOtherEffect() {
        if (watcher != null) {
            watcher.hadOtherEffect();
        }
    }

    public void count(int array, int index) {
        noteOtherEffect();
        arrays[array][2 * index]++;
        arrays[array][2 * index + 1] += input.length();
    }
}
