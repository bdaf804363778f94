package io.reachbench.client.trace;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.util.Native;
import io.reachbench.api.BadInputException;
import io.reachbench.text.FileErrors;
import io.reachbench.text.UserText;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** Opens a trace as UTF-8 text. Its compression is told from its content, whatever its name. */
final class TraceFile {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int HEAD_BYTES = 4;
    private static final Map<String, String> UNSUPPORTED =
            Map.of("fd377a58", "xz", "425a68", "bzip2", "504b0304", "zip", "04224d18", "lz4");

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
        PushbackInputStream in = new PushbackInputStream(raw, HEAD_BYTES);
        String head = head(in);
        if (head.startsWith("1f8b")) {
            return new GZIPInputStream(in, BUFFER_BYTES);
        }
        // The second is a skippable frame, with which pzstd starts its files.
        if (head.matches("28b52ffd|5.2a4d18")) {
            loadZstd();
            return new ZstdInputStreamNoFinalizer(in);
        }
        for (Map.Entry<String, String> format : UNSUPPORTED.entrySet()) {
            if (head.startsWith(format.getKey())) {
                throw new IOException("it is a " + format.getValue() + " file; unpack it, or use gzip or zstd");
            }
        }
        return in;
    }

    private static void loadZstd() throws IOException {
        try {
            Native.load();
        } catch (LinkageError e) {
            throw new IOException(
                    "zstd's native library cannot be loaded ("
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse("")
                            + "). Give -jvm-args -DZstdTempFolder=DIR with a directory that allows execution, or use gzip",
                    e);
        }
    }

    private static String head(PushbackInputStream in) throws IOException {
        byte[] head = in.readNBytes(HEAD_BYTES);
        in.unread(head);
        return HexFormat.of().formatHex(head);
    }
}
