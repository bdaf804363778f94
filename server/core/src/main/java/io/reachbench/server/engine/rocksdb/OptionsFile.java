package io.reachbench.server.engine.rocksdb;

import io.reachbench.api.BadInputException;
import io.reachbench.text.UserText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a RocksDB OPTIONS file as names and values. RocksDB's own reader returns finished objects, to which its Java
 * API cannot apply further options by name.
 */
final class OptionsFile {
    private static final String DEFAULT_FAMILY = "default";
    private static final String WRITTEN_BY_ROCKSDB = "# This is a RocksDB option file.";
    private static final Pattern COMMENT = Pattern.compile("(?<!\\\\)#.*", Pattern.DOTALL);
    private static final Pattern SECTION =
            Pattern.compile("\\[\\s*(Version|DBOptions|CFOptions|TableOptions/\\w+)\\s*(?:\"(.*)\")?\\s*]");

    private OptionsFile() {}

    /**
     * The options of the database and of one column family, since a server has only one. As in YCSB's own binding, that
     * is the table's, or else the default one.
     */
    static List<GivenOption> parse(String text, String table, String fileName) {
        List<GivenOption> options = new ArrayList<>();
        Map<String, List<GivenOption>> families = new HashMap<>();
        List<GivenOption> ofSection = null;
        int number = 0;
        for (String raw : text.lines().toList()) {
            String place = fileName + ":" + ++number;
            String where = place + ": ";
            String line = COMMENT.matcher(raw).replaceFirst("").strip();
            UserText.requireDecoded(line, place);
            Matcher section = SECTION.matcher(line);
            int equals = line.indexOf('=');
            if (section.matches()) {
                ofSection = switch (section.group(1)) {
                    case "Version" -> new ArrayList<>();
                    case "DBOptions" -> options;
                    default ->
                        families.computeIfAbsent(
                                unescape(Objects.requireNonNullElse(section.group(2), DEFAULT_FAMILY)),
                                name -> new ArrayList<>());
                };
            } else if (ofSection != null && equals > 0) {
                String value = unescape(line.substring(equals + 1).strip());
                ofSection.add(new GivenOption(line.substring(0, equals).strip(), value, where + line));
            } else if (!line.isEmpty()) {
                throw new BadInputException(where + "expected " + (ofSection != null ? "name=value or " : "")
                        + "a section such as [DBOptions]");
            }
        }
        if (text.startsWith(WRITTEN_BY_ROCKSDB)) {
            // This says where that database's log was. Older releases write it even if nobody set it.
            options.removeIf(option -> option.name().equals("wal_dir"));
        }
        options.addAll(families.getOrDefault(table, families.getOrDefault(DEFAULT_FAMILY, List.of())));
        if (options.isEmpty()) {
            throw new BadInputException(fileName + ": it sets no option of the database, or of the column family "
                    + (families.containsKey(table) ? table : table + " or " + DEFAULT_FAMILY));
        }
        return options;
    }

    private static String unescape(String text) {
        return text.replaceAll("\\\\(.)", "$1");
    }
}
