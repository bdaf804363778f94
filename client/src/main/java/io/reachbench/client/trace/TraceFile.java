package io.reachbench.client.trace;

import io.reachbench.api.BadInputException;
import io.reachbench.text.FileErrors;
import io.reachbench.text.UserText;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/** Opens a trace. Its compression is detected from its content, whatever its name. */
final class TraceFile {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int MAX_DECODER_KB = 256 << 10;

    /** The library knows more, by signatures so short that a trace could begin with one. */
    private static final Set<String> COMPRESSIONS = Set.of(
            CompressorStreamFactory.GZIP,
            CompressorStreamFactory.ZSTANDARD,
            CompressorStreamFactory.XZ,
            CompressorStreamFactory.BZIP2,
            CompressorStreamFactory.LZ4_FRAMED);

    private static final int ZIP_HEAD_BYTES = 4;

    private TraceFile() {}

    /** Gives {@code text} as UTF-8. Throws a {@link BadInputException} that names the file and the cause. */
    static InputStream open(Path file, boolean text) {
        String refusal = "cannot read the trace " + file + ": ";
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new BadInputException(refusal + "it is not an ordinary file, and a trace is read more than once");
        }
        try {
            InputStream raw = Files.newInputStream(file);
            try {
                return text ? UserText.utf8(decompressed(raw)) : decompressed(raw);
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
        BufferedInputStream in = new BufferedInputStream(raw, BUFFER_BYTES);
        String format = detect(in);
        if (format.equals("zip")) {
            throw new IOException("it is a zip file; unpack it");
        }
        try {
            return COMPRESSIONS.contains(format)
                    ? new CompressorStreamFactory(true, MAX_DECODER_KB).createCompressorInputStream(format, in)
                    : in;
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
