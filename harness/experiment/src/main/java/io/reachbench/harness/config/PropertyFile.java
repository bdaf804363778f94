package io.reachbench.harness.config;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.text.UserText;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Java property files one entry at a time, so that an error about a value can give its line. */
public final class PropertyFile {
    private static final int MAX_PROPERTIES = 2000;
    private static final Pattern PATH_SEPARATOR =
            Pattern.compile("\\\\(?!u\\p{XDigit}{4}|[tnrf](?![\\p{L}\\d]))[\\p{L}\\d]");
    private static final Pattern SWALLOWED_PROPERTY = Pattern.compile("\\w\\\\\n\\p{Alpha}[\\w.]*+ *+=");
    private static final Pattern INVISIBLE = Pattern.compile("(?m)^\\p{Cf}++|\\u200B");
    private static final Pattern QUOTED = Pattern.compile("[^=]*+=\\s*+(\"[^\"]*+\"|'[^']*+')\\s*+");

    private PropertyFile() {}

    /** Later files win over earlier ones. */
    public static Settings readAll(List<Path> files) {
        Settings all = Settings.empty();
        for (Path file : files) {
            all = all.with(parse(file.toString(), UserText.read(Installation.resolve(file), "property file")));
        }
        return all;
    }

    static Settings parse(String name, String text) {
        // Text pasted from a web page or joined from other files has invisible characters, and spaces that do not
        // break.
        List<String> lines = INVISIBLE
                .matcher(text)
                .replaceAll("")
                .replace('\u00A0', ' ')
                .lines()
                .toList();
        Settings settings = Settings.empty();
        int properties = 0;
        int next = 0;
        while (next < lines.size()) {
            int first = next++;
            if (lines.get(first).matches("(?s)[ \t\f]*([#!].*)?")) {
                continue;
            }
            while (next < lines.size() && continues(lines.get(next - 1))) {
                next++;
            }
            String origin = name + ":" + (first + 1);
            if (++properties > MAX_PROPERTIES) {
                throw new BadInputException(origin + ": a file may set at most " + MAX_PROPERTIES + " properties");
            }
            String written = String.join("\n", lines.subList(first, next));
            UserText.requireDecoded(written, origin);
            refuseAmbiguity(written, origin);
            Properties entry = load(written, origin);
            for (String key : entry.stringPropertyNames()) {
                settings = settings.with(key, entry.getProperty(key), origin);
            }
        }
        return settings;
    }

    /** Refuses backslashes and quotes that Java would silently read differently from what the user meant. */
    private static void refuseAmbiguity(String entry, String origin) {
        Matcher separator = PATH_SEPARATOR.matcher(entry.replace("\\\\", "/"));
        if (separator.find()) {
            throw new BadInputException(
                    origin + ": a backslash would be read as an escape; in a path, write / or two backslashes");
        }
        if (SWALLOWED_PROPERTY.matcher(entry).find()) {
            throw new BadInputException(origin + ": the backslash at the end would join the next property to this one;"
                    + " write two, or indent the next line if it continues this one");
        }
        if (QUOTED.matcher(entry).matches()) {
            throw new BadInputException(origin + ": the quotes would be part of the value; remove them, or put a"
                    + " backslash before each to keep them");
        }
    }

    private static boolean continues(String line) {
        int end = line.length();
        while (end > 0 && line.charAt(end - 1) == '\\') {
            end--;
        }
        return (line.length() - end) % 2 == 1;
    }

    private static Properties load(String entry, String origin) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(entry));
        } catch (IllegalArgumentException | IOException e) {
            throw new BadInputException(origin + ": a backslash starts an escape; write two to mean one", e);
        }
        return properties;
    }
}
