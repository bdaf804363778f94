package io.reachbench.client.trace;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.reachbench.api.BadInputException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** Opens a trace as UTF-8 text. Its compression and encoding are told from its content, whatever its name. */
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
                return decoded(decompressed(raw));
            } catch (IOException e) {
                raw.close();
                throw e;
            }
        } catch (IOException e) {
            throw new BadInputException(refusal + describe(e), e);
        }
    }

    static String describe(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "there is no such file";
        }
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (e instanceof CharacterCodingException) {
            return "it starts as UTF-16 but does not go on so";
        }
        return e instanceof EOFException ? "the compressed data is cut short" : String.valueOf(e.getMessage());
    }

    private static InputStream decompressed(InputStream raw) throws IOException {
        PushbackInputStream in = new PushbackInputStream(raw, HEAD_BYTES);
        String head = head(in);
        if (head.startsWith("1f8b")) {
            return new GZIPInputStream(in, BUFFER_BYTES);
        }
        // The second is a skippable frame, with which pzstd starts its files.
        if (head.matches("28b52ffd|5.2a4d18")) {
            return new ZstdInputStreamNoFinalizer(in);
        }
        for (Map.Entry<String, String> format : UNSUPPORTED.entrySet()) {
            if (head.startsWith(format.getKey())) {
                throw new IOException("it is a " + format.getValue() + " file; unpack it, or use gzip or zstd");
            }
        }
        return in;
    }

    private static InputStream decoded(InputStream text) throws IOException {
        PushbackInputStream in = new PushbackInputStream(text, HEAD_BYTES);
        String head = head(in);
        if (head.matches("(feff|00).*")) {
            return new Transcoded(in, StandardCharsets.UTF_16BE);
        }
        return head.matches("(fffe|..00).*") ? new Transcoded(in, StandardCharsets.UTF_16LE) : in;
    }

    private static String head(PushbackInputStream in) throws IOException {
        byte[] head = in.readNBytes(HEAD_BYTES);
        in.unread(head);
        return HexFormat.of().formatHex(head);
    }

    private static final class Transcoded extends InputStream {
        private final Reader reader;
        private final CharBuffer chars = CharBuffer.allocate(BUFFER_BYTES).flip();
        private final ByteBuffer bytes = ByteBuffer.allocate(3 * BUFFER_BYTES).flip();
        private final CharsetEncoder encoder = StandardCharsets.UTF_8.newEncoder();

        Transcoded(InputStream in, Charset charset) {
            reader = new InputStreamReader(in, charset.newDecoder());
        }

        @Override
        public int read() throws IOException {
            return fill() ? Byte.toUnsignedInt(bytes.get()) : -1;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (!fill()) {
                return -1;
            }
            int count = Math.min(length, bytes.remaining());
            bytes.get(into, offset, count);
            return count;
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }

        private boolean fill() throws IOException {
            while (!bytes.hasRemaining()) {
                int count = reader.read(chars.compact());
                chars.flip();
                if (count < 0) {
                    return false;
                }
                encoder.encode(chars, bytes.clear(), false);
                bytes.flip();
            }
            return true;
        }
    }
}
