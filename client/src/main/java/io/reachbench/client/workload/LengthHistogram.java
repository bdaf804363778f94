package io.reachbench.client.workload;

import io.reachbench.api.BadInputException;
import io.reachbench.text.UserText;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads YCSB's field length histogram: a line {@code BlockSize N}, then lines of a bucket and its count. Bucket b
 * stands for (b + 1) * N bytes.
 */
final class LengthHistogram {
    private static final Pattern HEADER = Pattern.compile("(?i)BlockSize\\s+([1-9]\\d{0,8})");
    private static final Pattern BUCKET = Pattern.compile("(\\d{1,9})\\s+(\\d{1,18})");

    private LengthHistogram() {}

    static Lengths read(Path file) {
        return parse(file.toString(), UserText.read(file, "field length histogram"));
    }

    static Lengths parse(String name, String text) {
        List<String> lines = text.lines().map(String::strip).toList();
        long blockBytes = 0;
        SortedMap<Integer, Double> counts = new TreeMap<>();
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).isEmpty()) {
                continue;
            }
            String where = name + ":" + (i + 1) + ": ";
            UserText.requireDecoded(lines.get(i), name + ":" + (i + 1));
            Matcher line = (blockBytes == 0 ? HEADER : BUCKET).matcher(lines.get(i));
            if (!line.matches()) {
                throw new BadInputException(where + "expected "
                        + (blockBytes == 0 ? "BlockSize and a number of bytes" : "a bucket number and a count")
                        + ", with only a tab or spaces between them and only digits in a number");
            }
            if (blockBytes == 0) {
                blockBytes = Long.parseLong(line.group(1));
                continue;
            }
            long length = (Long.parseLong(line.group(1)) + 1) * blockBytes;
            if (length > WorkloadSettings.MAX_FIELD_BYTES) {
                throw new BadInputException(
                        where + "a field of " + length + " bytes exceeds " + WorkloadSettings.MAX_FIELD_BYTES);
            }
            counts.merge((int) length, Double.parseDouble(line.group(2)), Double::sum);
        }
        counts.values().removeIf(count -> count == 0);
        if (counts.isEmpty()) {
            throw new BadInputException(name + ": the histogram has no bucket with a count above 0");
        }
        return Lengths.weighted(counts);
    }
}
