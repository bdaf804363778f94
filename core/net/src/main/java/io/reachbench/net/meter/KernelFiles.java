package io.reachbench.net.meter;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.OptionalLong;

/** Reads the small text files of {@code /proc} and {@code /sys}. */
public final class KernelFiles {
    private KernelFiles() {}

    /** Empty if the file is not there: another system, or a thread that has just ended. */
    public static String read(Path file) {
        try (InputStream in = new FileInputStream(file.toFile())) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).strip();
        } catch (IOException e) {
            return "";
        }
    }

    /** The number that follows {@code label} and any blanks. With an empty label, the one that the text starts with. */
    public static OptionalLong numberAfter(String label, String text) {
        int at = text.indexOf(label);
        if (at < 0) {
            return OptionalLong.empty();
        }
        int start = at + label.length();
        while (start < text.length() && Character.isWhitespace(text.charAt(start))) {
            start++;
        }
        int end = start;
        while (end < text.length() && Character.isDigit(text.charAt(end))) {
            end++;
        }
        try {
            return OptionalLong.of(Long.parseLong(text, start, end, 10));
        } catch (NumberFormatException e) {
            return OptionalLong.empty();
        }
    }
}
