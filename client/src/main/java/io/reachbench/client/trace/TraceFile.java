package io.reachbench.client.trace;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.util.Native;
import io.reachbench.api.BadInputException;
import io.reachbench.text.FileErrors;
import io.reachbench.text.UserText;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/** Opens a trace as UTF-8 text. Its compression is detected from its content, whatever its name. */
final class TraceFile {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int ZIP_HEAD_BYTES = 4;

    private TraceFile() {}

    /** Throws a {@link BadInputException} that names the file and the cause. */
    static InputStream open(Path file) {
        String refusal = "cannot read the trace " + file + ": ";
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new BadInputException(refusal + "it is not an ordinary file, and a trace is read more than once");
        }
        try {
            InputStream raw = Files.newInputStream(file);
            try {
                return UserText.utf8(decompressed(raw));
            } catch (IOException e) {
                raw.close();
                throw e;
            }
        } catch (IOException e) {
            throw new BadInputException(refusal + describe(e), e);
        }
    }

    static String describe(IOException e) {
        return e instanceof EOFException ? "the compressed data is cut short" : FileErrors.reason(e);
    }

    private static InputStream decompressed(InputStream raw) throws IOException {
        BufferedInputStream in = new BufferedInputStream(raw);
        String format = detect(in);
        return switch (format) {
            case "" -> in;
            case CompressorStreamFactory.GZIP -> new GZIPInputStream(in, BUFFER_BYTES);
            case CompressorStreamFactory.ZSTANDARD -> zstd(in);
            default ->
                throw new IOException(
                        "it is a " + format.replace("-framed", "") + " file; unpack it, or use gzip or zstd");
        };
    }

    private static InputStream zstd(InputStream in) throws IOException {
        try {
            Native.load();
            return new ZstdInputStreamNoFinalizer(in);
        } catch (LinkageError e) {
            throw new IOException(
                    "zstd's native library cannot be loaded ("
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse("")
                            + "). Give -jvm-args -DZstdTempFolder=DIR with a directory that allows execution, or use gzip",
                    e);
        }
    }

    /** The name of the stream's compression, or the empty text if it has none. */
    private static String detect(BufferedInputStream in) throws IOException {
        in.mark(ZIP_HEAD_BYTES);
        byte[] head = in.readNBytes(ZIP_HEAD_BYTES);
        in.reset();
        try {
            return ZipArchiveInputStream.matches(head, head.length) ? "zip" : CompressorStreamFactory.detect(in);
        } catch (CompressorException notCompressed) {
            return "";
        }
    }
}
