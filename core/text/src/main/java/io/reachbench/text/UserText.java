package io.reachbench.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reachbench.api.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * Turns what users wrote into text: by its byte-order mark if it has one, and otherwise as UTF-8. A bad byte becomes
 * U+FFFD, so that one in a comment does no harm. Parsers give everything else to {@link #requireDecoded}.
 */
public final class UserText {
    /** What a bad byte becomes. */
    public static final char UNDECODED = '\uFFFD';

    /** Why a line with a bad byte is refused. */
    public static final String NOT_UTF_8 = "this is not UTF-8 text; save the file as UTF-8";

    private static final int MAX_FILE_BYTES = 1 << 20;

    private UserText() {}

    /** Reads a file of up to 1 MB, or throws a {@link BadInputException} that calls the file {@code what}. */
    public static String read(Path file, String what) {
        String refusal = "cannot read the " + what + " " + file + ": ";
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new BadInputException(refusal + "it is larger than 1 MB");
            }
            return decode(bytes);
        } catch (IOException e) {
            throw new BadInputException(refusal + FileErrors.reason(e), e);
        }
    }

    public static String decode(byte[] bytes) throws IOException {
        return new String(utf8(new ByteArrayInputStream(bytes)).readAllBytes(), UTF_8);
    }

    /** It waits for the first bytes of the input. */
    public static Reader reader(InputStream in) throws IOException {
        return new InputStreamReader(utf8(in), UTF_8);
    }

    /** The text as UTF-8 with no mark. Input that is UTF-8 already passes as it is, bad bytes included. */
    public static InputStream utf8(InputStream in) throws IOException {
        BOMInputStream text = BOMInputStream.builder()
                .setInputStream(in)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        return !text.hasBOM() || text.hasBOM(ByteOrderMark.UTF_8)
                ? text
                : ReaderInputStream.builder()
                        .setReader(new InputStreamReader(text, text.getBOMCharsetName()))
                        .setCharset(UTF_8)
                        .get();
    }

    /** Refuses a name or value with a bad byte or a NUL. {@code where} is the file and line: {@code "workloada:12"}. */
    public static void requireDecoded(String text, String where) {
        if (text.indexOf(UNDECODED) >= 0 || text.indexOf(0) >= 0) {
            throw new BadInputException(where + ": " + NOT_UTF_8);
        }
    }
}
