package io.reachbench.harness.speed;

import io.reachbench.api.RunFailedException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads op/s from what a side printed. One that failed operations or did nothing has no throughput. */
final class Throughputs {
    static final String OVERALL = "[OVERALL], Throughput(ops/sec), ";

    private static final Pattern STATUS = Pattern.compile(
            "(?m)^(\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d:\\d{3}) (\\d{1,9}) sec: (\\d{1,18}) operations;");
    private static final Pattern FAILURES = Pattern.compile("(?m)^\\[[A-Z-]+], Return=(?!OK,).*");
    private static final Pattern REDIS_BENCHMARK = Pattern.compile("(?m)^\"[^\"]+\",\"(\\d+(?:\\.\\d+)?)\"");
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss:SSS");

    private Throughputs() {}

    static double overall(String output) {
        return checked(
                output,
                output.lines()
                        .filter(line -> line.startsWith(OVERALL))
                        .mapToDouble(line -> Double.parseDouble(line.substring(OVERALL.length())))
                        .findFirst()
                        .orElse(0));
    }

    static double ofRedisBenchmark(String output) {
        Matcher row = REDIS_BENCHMARK.matcher(output);
        return checked(output, row.find() ? Double.parseDouble(row.group(1)) : 0);
    }

    /** Between stock YCSB's first and last status line within the period. Later ones include its clean-up. */
    static double ofStatusLines(String output, MeasuredPeriod period) {
        List<MatchResult> lines = STATUS.matcher(output)
                .results()
                .filter(line -> Integer.parseInt(line.group(2)) >= period.warmupSeconds())
                .filter(line -> Integer.parseInt(line.group(2)) <= period.warmupSeconds() + period.seconds())
                .toList();
        if (lines.size() < 2) {
            return checked(output, 0);
        }
        MatchResult first = lines.get(0);
        MatchResult last = lines.get(lines.size() - 1);
        Duration between =
                Duration.between(LocalDateTime.parse(first.group(1), TIME), LocalDateTime.parse(last.group(1), TIME));
        long operations = Long.parseLong(last.group(3)) - Long.parseLong(first.group(3));
        return checked(output, (double) operations * 1000 / (double) between.toMillis());
    }

    private static double checked(String output, double throughput) {
        Optional<String> failure =
                FAILURES.matcher(output).results().map(MatchResult::group).findFirst();
        if (failure.isPresent() || !(throughput > 0) || Double.isInfinite(throughput)) {
            throw new RunFailedException("a measurement has no valid throughput: "
                    + failure.orElseGet(() -> output.lines().reduce("it printed nothing", (earlier, later) -> later)));
        }
        return throughput;
    }
}
