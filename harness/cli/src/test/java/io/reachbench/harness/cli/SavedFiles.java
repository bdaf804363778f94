package io.reachbench.harness.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;

/** Reads what a command saved, as a user's script would. */
public final class SavedFiles {
    private SavedFiles() {}

    /** The folder's {@code results.json}. */
    public static JsonNode results(Path folder) throws IOException {
        return new ObjectMapper().readTree(folder.resolve("results.json").toFile());
    }

    /** The rows of a CSV file, each by the names in its header. */
    static List<Map<String, String>> rows(Path csv) throws IOException {
        return CSVFormat.RFC4180.builder().setHeader().get().parse(new StringReader(Files.readString(csv))).stream()
                .map(CSVRecord::toMap)
                .toList();
    }

    /** Every file under the folder, by its path from there. */
    public static Map<String, String> contents(Path folder) throws IOException {
        Map<String, String> contents = new TreeMap<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                contents.put(folder.relativize(file).toString(), new String(Files.readAllBytes(file), UTF_8));
            }
        }
        return contents;
    }
}
