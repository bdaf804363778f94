package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of {@code docs/tutorial.md} as they are written, and checks what the page says of them. */
@Tag("slow")
class TutorialTest {
    private static final Path HOME = Path.of(System.getProperty("reachbench.home"));

    /** Some prose, a block of commands, and a block with an excerpt of their output. */
    private static final Pattern STEP = Pattern.compile("(?s)(.*?)```sh\n(.*?)```\\s*```text\n(.*?)```");

    private static final Pattern ANNOUNCED_FAILURE = Pattern.compile("exits?\\s+(status\\s+)?1\\b");

    /** What differs between runs in a row of a table: the numbers, and the marks that depend on the machine's speed. */
    private static final Pattern MEASURED =
            Pattern.compile("\\d[\\d.,]*(%|x| [mu]s\\b)?|\\(?(too short|few operations)\\)?");

    private static final String LAUNCHER = """
            #!/bin/sh
            exec "$TEST_JAVA" -XX:+UseSerialGC -Xmx512m "-Dreachbench.home=$TEST_HOME" -cp "$TEST_CLASS_PATH" %s "$@"
            """.formatted(Ycsb.class.getName());

    @TempDir
    Path folder;

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void theCommandsDoWhatThePageSays() throws Exception {
        String page = Files.readString(HOME.resolve("docs/tutorial.md"));
        List<MatchResult> steps = STEP.matcher(page).results().toList();
        assertThat(steps)
                .as("blocks of commands that are followed by their output")
                .isNotEmpty()
                .hasSize((int) page.lines().filter("```sh"::equals).count());
        install();

        for (MatchResult step : steps) {
            int status = ANNOUNCED_FAILURE.matcher(step.group(1)).find() ? 1 : 0;
            assertShows(run(step.group(2), status), step.group(3));
        }

        // Counts of requests stand in for the gains, which a busy machine may withhold.
        JsonNode first = runs("first");
        assertThat(first.requiredAt("/0/busiestShare").asDouble())
                .as("an eighth")
                .isBetween(0.115, 0.135);
        assertThat(first.requiredAt("/1/hitRatio").asDouble())
                .as("the hit ratio")
                .isBetween(0.55, 0.65);
        assertThat(folder.resolve("results/first/report.html")).isNotEmptyFile();

        JsonNode servers = runs("servers");
        assertThat(balanceGain(servers, 2)).as("the gain with 16 servers").isGreaterThan(balanceGain(servers, 0));

        JsonNode edited = runs("edited");
        assertThat(edited.requiredAt("/0/hitRatio").asDouble())
                .as("the original")
                .isPositive();
        assertThat(edited.requiredAt("/1/hitRatio").asDouble(-1)).as("the copy").isZero();
    }

    /** Copies what the tutorial reads, and adds a {@code bin/ycsb} that uses the test's classes and builds nothing. */
    private void install() throws IOException {
        for (String directory : List.of("workloads", "switch-p4/programs")) {
            Files.createDirectories(folder.resolve(directory).getParent());
            try (Stream<Path> files = Files.walk(HOME.resolve(directory))) {
                for (Path file : files.toList()) {
                    Files.copy(file, folder.resolve(HOME.relativize(file)));
                }
            }
        }
        Path launcher = Files.createDirectory(folder.resolve("bin")).resolve("ycsb");
        Files.writeString(launcher, LAUNCHER);
        Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwx------"));
    }

    /** Returns standard output and standard error together, as a terminal shows them. */
    private String run(String commands, int expectedStatus) throws IOException, InterruptedException {
        Path log = folder.resolve("output.log");
        ProcessBuilder shell = new ProcessBuilder("sh", "-ec", commands)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        shell.environment()
                .putAll(Map.of(
                        "TEST_JAVA",
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                        "TEST_HOME", HOME.toString(),
                        "TEST_CLASS_PATH", System.getProperty("java.class.path")));
        Process process = shell.start();
        try {
            int status = process.waitFor();
            String output = Files.readString(log);
            assertThat(status)
                    .as("the exit status of%n%s%n%s", commands, output)
                    .isEqualTo(expectedStatus);
            return output;
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    /** The excerpt's lines must all appear, in order. A line of three dots stands for any others. */
    private static void assertShows(String output, String excerpt) {
        List<String> remaining = output.lines().toList();
        for (String line : excerpt.lines().toList()) {
            if (line.isBlank() || line.equals("...")) {
                continue;
            }
            remaining = remaining.stream()
                    .dropWhile(matcher(line).asMatchPredicate().negate())
                    .toList();
            assertThat(remaining).as("the line%n%s%nin%n%s", line, output).isNotEmpty();
            remaining = remaining.subList(1, remaining.size());
        }
    }

    /** A line that is laid out in columns matches by its words alone. Any other must match exactly. */
    private static Pattern matcher(String line) {
        if (!line.contains("  ")) {
            return Pattern.compile(line, Pattern.LITERAL);
        }
        StringBuilder regex = new StringBuilder(".*");
        for (String word : MEASURED.matcher(line).replaceAll(" ").trim().split(" +", -1)) {
            regex.append(Pattern.quote(word)).append(".*");
        }
        return Pattern.compile(regex.toString());
    }

    private JsonNode runs(String name) throws IOException {
        return new ObjectMapper()
                .readTree(folder.resolve("results/" + name + "/results.json").toFile())
                .required("runs");
    }

    /** How much less of the load the busiest server has in the run after {@code baseline} than in that one. */
    private static double balanceGain(JsonNode runs, int baseline) {
        return runs.required(baseline).required("busiestShare").asDouble()
                / runs.required(baseline + 1).required("busiestShare").asDouble();
    }
}
