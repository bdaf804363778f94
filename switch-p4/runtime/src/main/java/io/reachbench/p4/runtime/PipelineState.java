package io.reachbench.p4.runtime;

import io.reachbench.api.RunFailedException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The state of one pipeline, and the operations on it that generated code calls by name. Addresses are those of
 * {@link ProgramDescriptor}; {@code at} is a byte of the packet buffer, and offsets and widths are in bits.
 */
public sealed class PipelineState permits CoveragePipelineState, TracingPipelineState {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{}");

    final ProgramDescriptor descriptor;
    final long[] memory;
    final MatchTable[] tables;
    /** Each register, counter or meter has its cells in one of these four. */
    final long[][] arrays;

    final byte[][] arrays8;
    final short[][] arrays16;
    final int[][] arrays32;

    final CRC32 crc = new CRC32();
    final Crc[] customCrcs;
    /** The descriptor's {@code frameStart} bytes, and then the frame. Generated code may change headers in place. */
    final BitBuffer packet = new BitBuffer();
    /** What the deparser could not leave in place. */
    final BitBuffer output = new BitBuffer();

    @Nullable
    StateWatcher watcher;

    @Nullable
    Listener listener;

    @Nullable
    PortQueues queues;

    LongSupplier clock = () -> 0;

    private final BitBuffer hashed = new BitBuffer();
    private final RandomGenerator random;
    private BitBuffer written = output;

    /** Without {@code denseRegisters} it allocates no registers, and a subclass must hold them. */
    PipelineState(ProgramDescriptor descriptor, RandomGenerator random, boolean denseRegisters) {
        this.descriptor = descriptor;
        this.random = random;
        memory = new long[descriptor.memoryWords()];
        arrays = new long[descriptor.arrays().size()][];
        arrays8 = new byte[arrays.length][];
        arrays16 = new short[arrays.length][];
        arrays32 = new int[arrays.length][];
        for (int i = 0; i < arrays.length; i++) {
            ProgramDescriptor.Cells cells = descriptor.arrays().get(i);
            if (!denseRegisters && cells.kind() == ProgramDescriptor.Cells.Kind.REGISTER) {
                continue;
            }
            switch (cells.storedBits()) {
                case 8 -> arrays8[i] = new byte[cells.size()];
                case 16 -> arrays16[i] = new short[cells.size()];
                case 32 -> arrays32[i] = new int[cells.size()];
                default -> arrays[i] = new long[cells.size() * Arithmetic.words(cells.width())];
            }
        }
        customCrcs = descriptor.customCrcs().stream()
                .map(custom -> custom.width() == 16 ? Crc.CRC16 : Crc.CRC32)
                .toArray(Crc[]::new);
        tables = descriptor.tables().stream()
                .map(table -> new MatchTable(table, this::micros, entry -> resetCells(table, entry)))
                .toArray(MatchTable[]::new);
    }

    private void resetCells(TableSpec table, int entry) {
        for (int array : table.externs().directArrays()) {
            int words = Arithmetic.words(descriptor.arrays().get(array).width());
            Arrays.fill(arrays[array], entry * words, (entry + 1) * words, 0);
        }
    }

    /** Puts a frame in the packet buffer. */
    final void load(Input frame) {
        int end = descriptor.frameStart() + frame.length();
        packet.resize(end);
        frame.copyTo(packet.bytes(), descriptor.frameStart());
        memory[Intrinsic.FRAME_END] = end;
    }

    public void copy(int to, int from, int words) {
        System.arraycopy(memory, from, memory, to, words);
    }

    public void clear(int address, int words) {
        Arrays.fill(memory, address, address + words, 0);
    }

    public int frameLength() {
        return packet.length() - descriptor.frameStart();
    }

    public long read(int at, int offset, int width) {
        return packet.get(at, offset, width);
    }

    /** Reads a value of any width into memory. */
    public void readWide(int address, int at, int offset, int width) {
        int whole = width >>> 6;
        int top = width & 63;
        if (top != 0) {
            memory[address + whole] = read(at, offset, top);
        }
        if (((offset + top) & 7) == 0) {
            readWords(address, at + ((offset + top) >>> 3), whole);
            return;
        }
        for (int i = 0; i < whole; i++) {
            memory[address + whole - 1 - i] = read(at, offset + top + 64 * i, 64);
        }
    }

    public void readWords(int address, int at, int words) {
        packet.getWords(at, memory, address, words);
    }

    public void overwriteWords(int address, int at, int words) {
        packet.setWords(at, memory, address, words);
    }

    public void zeroBytes(int at, int bytes) {
        Arrays.fill(packet.bytes(), at, at + bytes, (byte) 0);
    }

    /** Reads a varbit into cleared memory: its width, then its bits in packet order, a word at a time. */
    public void readVarbit(int address, int at, int offset, int width) {
        memory[address] = width;
        for (int done = 0; done < width; done += 64) {
            memory[address + 1 + done / 64] = read(at, offset + done, Math.min(64, width - done));
        }
    }

    /** The {@code write} methods append to the output or, from this call until the hash is taken, to its input. */
    public void startHash() {
        hashed.clear();
        written = hashed;
    }

    final BitBuffer hashInput() {
        written = output;
        return hashed;
    }

    public void write(long value, int width) {
        written.put(value, width);
    }

    /** Writes a value of any width from memory. */
    public void writeWide(int address, int width) {
        if ((width & 63) != 0) {
            written.put(memory[address + (width >>> 6)], width & 63);
        }
        written.putWords(memory, address, width >>> 6);
    }

    public void writeVarbit(int address) {
        int width = (int) memory[address];
        for (int done = 0; done < width; done += 64) {
            written.put(memory[address + 1 + done / 64], Math.min(64, width - done));
        }
    }

    /** Writes a part of the packet buffer. */
    public void writeBytes(int from, int to) {
        written.putBytes(packet.bytes(), from, to);
    }

    /**
     * Makes the payload follow the bytes from {@code start} to {@code end}, and returns where the part that is left in the
     * packet buffer starts. A short payload is moved up to them, over headers that the program removed.
     */
    public int joinPayload(int start, int end, int payload) {
        int length = packet.length() - payload;
        if (end < descriptor.frameStart() || length > end - start) {
            writeBytes(start, end);
            return payload;
        }
        System.arraycopy(packet.bytes(), payload, packet.bytes(), end, length);
        packet.resize(end + length);
        return start;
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

    /** The row that a key in memory matches. */
    public int lookup(int table, int address) {
        return tables[table].index.find(memory, address);
    }

    public void select(int table, int row, long hash) {
        tables[table].select(row, hash);
    }

    public void touch(int table, int row) {
        tables[table].touch(row);
    }

    public long micros() {
        noteOtherEffect();
        return clock.getAsLong() / 1000;
    }

    /** Sets the times and queue depths that egress sees. */
    public void dequeue(int port) {
        noteOtherEffect();
        long nanos = clock.getAsLong();
        PortQueues.stamp(memory, nanos, queues == null ? 0 : queues.enter(memory, port, nanos));
    }

    public long meter(int array, int index, long amount) {
        return Meters.mark(arrays[array], index, amount, micros());
    }

    public void digest(int message, long receiver, int address) {
        if (listener != null) {
            noteOtherEffect();
            listener.digest(receiver, values(descriptor.messages().get(message).valueWidths(), memory, address));
        }
    }

    public void log(int message, int address) {
        if (listener != null) {
            noteOtherEffect();
            ProgramDescriptor.Message format = descriptor.messages().get(message);
            Iterator<BigInteger> values =
                    values(format.valueWidths(), memory, address).iterator();
            listener.log(PLACEHOLDER
                    .matcher(format.text())
                    .replaceAll(unused -> values.next().toString()));
        }
    }

    public void fail(int message) {
        throw new RunFailedException(descriptor.messages().get(message).text());
    }

    /** Reads values that follow each other. */
    static List<BigInteger> values(List<Integer> widths, long[] words, int start) {
        List<BigInteger> values = new ArrayList<>();
        int address = start;
        for (int width : widths) {
            values.add(Arithmetic.load(words, address, width));
            address += Arithmetic.words(width);
        }
        return values;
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
        System.arraycopy(page(array, index, words), inPage(index) * words, memory, address, words);
    }

    public void writeWideCell(int array, int index, int address, int words) {
        noteWrite(array, index);
        System.arraycopy(memory, address, page(array, index, words), inPage(index) * words, words);
    }

    public void writeWideCellFromPacket(int array, int index, int at, int words) {
        noteWrite(array, index);
        packet.getWords(at, page(array, index, words), inPage(index) * words, words);
    }

    /** The array that holds a cell of a register whose cells are whole words. */
    long[] page(int array, int index, int words) {
        return arrays[array];
    }

    int inPage(int index) {
        return index;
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
        arrays[array][2 * index + 1] += frameLength();
    }
}
