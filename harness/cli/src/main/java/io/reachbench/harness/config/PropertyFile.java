package io.reachbench.harness.config;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.client.workload.TextFile;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/** Reads Java property files one entry at a time, so that an error about a value can give its line. */
final class PropertyFile {
    private static final int MAX_PROPERTIES = 2000;

    private PropertyFile() {}

    static Settings read(Path file) {
        return parse(file.toString(), TextFile.read(Installation.resolve(file), "property file"));
    }

    static Settings parse(String name, String text) {
        List<String> lines = text.lines().toList();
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
            Properties entry = load(String.join("\n", lines.subList(first, next)), origin);
            for (String key : entry.stringPropertyNames()) {
                settings = settings.with(key, entry.getProperty(key), origin);
            }
        }
        return settings;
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
