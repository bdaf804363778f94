package io.reachbench.client.workload;

import io.reachbench.api.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a workload's small text files as editors save them: UTF-8 or UTF-16, marked or not, or else Latin-1. */
public final class TextFile {
    private static final int MAX_BYTES = 1 << 20;
    private static final char BYTE_ORDER_MARK = 0xFEFF;

    private TextFile() {}

    /** Returns the text, or throws a {@link BadInputException} that calls the file {@code what}. */
    public static String read(Path file, String what) {
        String refusal = "cannot read the " + what + " " + file + ": ";
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new BadInputException(refusal + "it is larger than 1 MB");
            }
            String text = decode(bytes);
            if (text.indexOf(0) >= 0) {
                throw new BadInputException(refusal + "it is not text");
            }
            return !text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK ? text.substring(1) : text;
        } catch (NoSuchFileException e) {
            throw new BadInputException(refusal + "there is no such file", e);
        } catch (AccessDeniedException e) {
            throw new BadInputException(refusal + "permission denied", e);
        } catch (IOException e) {
            throw new BadInputException(refusal + e.getMessage(), e);
        }
    }

    private static String decode(byte[] bytes) {
        try {
            return charsetOf(bytes).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return new String(bytes, StandardCharsets.ISO_8859_1);
        }
    }

    private static Charset charsetOf(byte[] bytes) {
        if (bytes.length < 2) {
            return StandardCharsets.UTF_8;
        }
        char first = ByteBuffer.wrap(bytes).getChar();
        if (first == BYTE_ORDER_MARK || bytes[0] == 0) {
            return StandardCharsets.UTF_16BE;
        }
        return Character.reverseBytes(first) == BYTE_ORDER_MARK || bytes[1] == 0
                ? StandardCharsets.UTF_16LE
                : StandardCharsets.UTF_8;
    }
}
