package io.reachbench.net.meter;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the small text files of {@code /proc} and {@code /sys}. */
public final class KernelFiles {
    private static final Pattern NUMBER = Pattern.compile("\\s*(\\d{1,18})(?!\\d)");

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
        Matcher number = NUMBER.matcher(text);
        return at >= 0 && number.region(at + label.length(), text.length()).lookingAt()
                ? OptionalLong.of(Long.parseLong(number.group(1)))
                : OptionalLong.empty();
    }
}
