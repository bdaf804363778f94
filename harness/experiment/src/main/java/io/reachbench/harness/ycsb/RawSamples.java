package io.reachbench.harness.ycsb;

import io.reachbench.api.RunFailedException;
import io.reachbench.client.measure.LatencyKey;
import io.reachbench.client.measure.SampleSink;
import java.io.IOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Every sample of a run, in a temporary file, so that the heap does not limit them and the run formats no text. */
final class RawSamples implements SampleSink, AutoCloseable {
    private static final int SAMPLE_BYTES = 16;
    private static final int KEY_BITS = 16;

    private final FileChannel file;
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(4096 * SAMPLE_BYTES);
    private @Nullable IOException failure;

    RawSamples() {
        try {
            file = FileChannel.open(
                    Files.createTempFile("reachbench-raw-", ""),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw new RunFailedException("cannot make a temporary file for the raw samples: " + e, e);
        }
    }

    @Override
    public void accept(LatencyKey key, long endedMillis, long micros) {
        buffer.putLong((endedMillis << KEY_BITS) | key.index()).putLong(micros);
        if (!buffer.hasRemaining()) {
            spill();
        }
    }

    /** Writes one section's samples as YCSB does. */
    void write(Section section, long startMillis, Writer out) throws IOException {
        spill();
        if (failure != null) {
            throw new IOException("their temporary file failed: " + failure, failure);
        }
        boolean[] chosen = new boolean[LatencyKey.ALL.size()];
        LatencyKey.ALL.forEach(key -> chosen[key.index()] = section.timed().test(key));
        out.write(section.name() + " latency raw data: op, timestamp(ms), latency(us)\n");
        for (long position = 0; file.read(buffer, position) >= SAMPLE_BYTES; buffer.clear()) {
            for (buffer.flip(); buffer.remaining() >= SAMPLE_BYTES; position += SAMPLE_BYTES) {
                long tag = buffer.getLong();
                long micros = buffer.getLong();
                if (chosen[(int) (tag & ((1 << KEY_BITS) - 1))]) {
                    out.write(section.name() + "," + (startMillis + (tag >> KEY_BITS)) + "," + micros + "\n");
                }
            }
        }
        out.flush();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /** A full disk loses the samples, which is reported at the end, but not the run. */
    private void spill() {
        buffer.flip();
        try {
            while (failure == null && buffer.hasRemaining()) {
                file.write(buffer);
            }
        } catch (IOException e) {
            failure = e;
        }
        buffer.clear();
    }
}
