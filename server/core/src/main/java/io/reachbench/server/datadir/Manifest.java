package io.reachbench.server.datadir;

import io.reachbench.api.BadInputException;
import io.reachbench.files.AtomicFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/** A properties file with a format number and a checksum, which is replaced atomically and durably. */
final class Manifest {
    static final String FORMAT_KEY = "format";
    static final String CHECKSUM_KEY = "checksum";

    private static final int FORMAT = 1;
    private static final int MAX_BYTES = 4 << 20;
    private static final String HEADER = "# Written by ReachBench. Do not edit.\n";

    /** The file is not what was written. */
    static final class DamagedException extends IOException {
        DamagedException(Path file, String symptom) {
            super(file + " is damaged: " + symptom);
        }
    }

    private Manifest() {}

    /** @throws BadInputException if a later release wrote it */
    static SortedMap<String, String> read(Path file) throws IOException {
        return parse(text(file), file);
    }

    /** Whether the file, damaged or not, shows that it is one of these. */
    static boolean isOurs(Path file) throws IOException {
        return Files.isRegularFile(file) && text(file).startsWith(HEADER);
    }

    private static String text(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MAX_BYTES), StandardCharsets.UTF_8);
        }
    }

    static SortedMap<String, String> parse(String text, Path file) throws IOException {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(text));
        } catch (IllegalArgumentException e) {
            throw new DamagedException(file, "it is not a properties file");
        }
        SortedMap<String, String> entries = new TreeMap<>();
        properties.stringPropertyNames().forEach(name -> entries.put(name, properties.getProperty(name)));
        String format = entries.remove(FORMAT_KEY);
        if (format == null || !format.matches("[1-9]\\d{0,8}")) {
            throw new DamagedException(file, "it has no format number");
        }
        if (Integer.parseInt(format) > FORMAT) {
            throw new BadInputException(
                    file + " has format " + format + ", from a later release; this one reads format " + FORMAT);
        }
        String checksum = entries.remove(CHECKSUM_KEY);
        if (!checksum(entries).equals(checksum)) {
            throw new DamagedException(file, "its checksum does not match");
        }
        return entries;
    }

    static String format(Map<String, String> entries) throws IOException {
        Properties properties = new Properties();
        properties.putAll(entries);
        StringWriter escaped = new StringWriter();
        properties.store(escaped, null);
        String lines = escaped.toString()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .sorted()
                .map(line -> line + "\n")
                .collect(Collectors.joining());
        return HEADER + FORMAT_KEY + "=" + FORMAT + "\n" + lines + CHECKSUM_KEY + "=" + checksum(entries) + "\n";
    }

    static void write(Path file, Map<String, String> entries) throws IOException {
        byte[] bytes = format(entries).getBytes(StandardCharsets.UTF_8);
        if (bytes.length > MAX_BYTES) {
            throw new IllegalArgumentException("a manifest may have " + MAX_BYTES + " bytes, not " + bytes.length);
        }
        AtomicFiles.replace(file, bytes);
    }

    static void delete(Path file) throws IOException {
        Files.deleteIfExists(AtomicFiles.draftOf(file));
        Files.deleteIfExists(file);
    }

    /** Over the entries, not the text, so that it does not depend on how a JDK escapes them. */
    private static String checksum(Map<String, String> entries) {
        CRC32 crc = new CRC32();
        new TreeMap<>(entries)
                .forEach((name, value) -> crc.update((name + "\0" + value + "\0").getBytes(StandardCharsets.UTF_8)));
        return Long.toHexString(crc.getValue());
    }
}
