package io.reachbench.server.rocksdb;

import io.reachbench.api.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a RocksDB OPTIONS file as names and values. RocksDB's own reader returns finished objects, to which its Java
 * API cannot apply further options by name.
 */
final class OptionsFile {
    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern COMMENT = Pattern.compile("(?<!\\\\)#.*", Pattern.DOTALL);
    private static final Pattern SECTION =
            Pattern.compile("\\[\\s*(Version|DBOptions|CFOptions|TableOptions/\\w+)\\s*(?:\"(.*)\")?\\s*]");

    private OptionsFile() {}

    static List<GivenOption> read(Path file, String description) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new BadInputException(description + ": an OPTIONS file may be at most 1 MB");
            }
            return parse(new String(bytes, StandardCharsets.UTF_8), file.toString());
        } catch (NoSuchFileException e) {
            throw new BadInputException(description + ": no such file", e);
        } catch (IOException e) {
            throw new BadInputException(description + ": cannot read it (" + e + ")", e);
        }
    }

    /** The options of the database and of its default column family, which is the only one that a server has. */
    static List<GivenOption> parse(String text, String fileName) {
        List<GivenOption> options = new ArrayList<>();
        boolean inSection = false;
        boolean applies = false;
        int number = 0;
        for (String raw : text.replace("\uFEFF", "").lines().toList()) {
            String where = fileName + ":" + ++number + ": ";
            String line = COMMENT.matcher(raw).replaceFirst("").strip();
            Matcher section = SECTION.matcher(line);
            int equals = line.indexOf('=');
            if (section.matches()) {
                inSection = true;
                applies = !section.group(1).equals("Version")
                        && (section.group(2) == null || section.group(2).equals("default"));
            } else if (inSection && equals > 0) {
                if (applies) {
                    String value = line.substring(equals + 1).strip().replaceAll("\\\\(.)", "$1");
                    options.add(new GivenOption(line.substring(0, equals).strip(), value, where + line));
                }
            } else if (!line.isEmpty()) {
                throw new BadInputException(
                        where + "expected " + (inSection ? "name=value or " : "") + "a section such as [DBOptions]");
            }
        }
        if (options.isEmpty()) {
            throw new BadInputException(fileName + ": it sets no option of the database or its default column family");
        }
        return options;
    }
}
