package io.reachbench.harness.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.api.BadInputException;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultsJsonTest {
    @TempDir
    Path folder;

    /** The records are filled by reflection, so a field that is added later is covered too. */
    @Test
    void everyFieldIsReadBackAsItWasWritten() throws Exception {
        Random random = new Random(15);
        for (int i = 0; i < 20; i++) {
            ResultsFile written = (ResultsFile) example(ResultsFile.class, random, 0);
            ResultsFile read = ResultsJson.read(ResultsJson.write(folder, written));
            assertThat(ResultsJson.tree(read)).isEqualTo(ResultsJson.tree(written));
        }
    }

    @Test
    void aRunEndsWithItsMarksAndAFailureWithholdsItsRatesButNotItsCounts() throws IOException {
        ObjectNode run = ResultsJson.object(readRun("""
                "failed": 1, "answeredInPeriod": 9, "throughput": 5, "normalizedThroughput": 2, "marks": [],
                "rotation": {"saturated": true, "fromAlone": 3, "atFullLoad": 4}"""));
        assertThat(run.toString())
                .contains(
                        "\"answeredInPeriod\":9,\"throughput\":null",
                        "\"normalizedThroughput\":null",
                        "\"fromAlone\":null,\"atFullLoad\":null")
                .endsWith("\"point\":{},\"marks\":[\"failed\"],\"withheld\":\"failed\"}")
                .doesNotContain("\"cap\"", "\"search\"");
    }

    @Test
    void aLaterReleaseMayAddFieldsAndCauses() throws IOException {
        RunRecord run = readRun("\"new\": [1], \"diagnosis\": {\"cause\": \"new\", \"summary\": \"Kept.\"}");
        assertThat(run.diagnosis())
                .extracting(Finding::cause, Finding::summary)
                .containsExactly(Cause.UNKNOWN, "Kept.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "seconds": "1"                | seconds should be a number, but is "1"
            "failed": 1.5                 | failed should be a whole number, but is 1.5
            "failed": 99999999999999999999 | failed cannot be 99999999999999999999
            "cold": 1                     | cold should be true or false, but is 1
            "workload": []                | workload should be text, but is a list
            "errors": "one"               | errors should be a list, but is "one"
            "errors": [null]              | errors[0] should be text, but is null
            "point": 3                    | point should be an object, but is 3
            "cap": []                     | cap should be an object, but is a list
            "mode": "fast"                | mode should be one of ["uncapped","capped"
            "series": {"roles": [{}]}     | series.roles[0].kind is missing
            "client": {"retries": {}}     | client.retries should be a number, but is an object
            """)
    void aBadFieldIsNamed(String field, String message) {
        assertThatThrownBy(() -> readRun(field))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("edited.json: runs[0]." + message);
    }

    @Test
    void theGainsOfRelease020StayShownOrWithheldAsTheyWere() throws IOException {
        String run = """
    {"binding": "%s", "mode": "capped", "answeredInPeriod": 9, "throughput": 5, "normalizedThroughput": %d,
     "serverOps": [9], "properties": {"server.rate": "5"}}""";
        String json = """
    {"schema": 1, "points": [{"point": {}}], "runs": [%s, %s],
     "gains": [{"point": {}, "binding": "b", "baseline": "a", "normalizedFrom": "capped",
                           "cappedWithheld": "failed"}]}""".formatted(run.formatted("a", 1), run.formatted("b", 3));
        GainRecord gain = ResultsJson.read(Files.writeString(folder.resolve("old.json"), json))
                .gains()
                .get(0);
        assertThat(gain.normalized()).isEqualTo(3);
        assertThat(gain.normalizedMarks()).isEmpty();
        assertThat(gain.capped()).isNull();
        assertThat(gain.cappedWithheld()).isEqualTo(RunMark.FAILED);
    }

    private RunRecord readRun(String fields) throws IOException {
        String json = "{\"schema\": 1, \"runs\": [{\"binding\": \"a\", \"mode\": \"capped\", " + fields + "}]}";
        return ResultsJson.read(Files.writeString(folder.resolve("edited.json"), json))
                .runs()
                .get(0);
    }

    /** A value of the type, with something in every record, map and list of records. */
    private static Object example(Type type, Random random, int depth) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType generic) {
            Type[] parameters = generic.getActualTypeArguments();
            Type element = parameters[parameters.length - 1];
            boolean list = generic.getRawType() == List.class;
            if (list && (depth > 6 || (element == String.class && random.nextBoolean()))) {
                return List.of();
            }
            Object value = example(element, random, depth + 1);
            return list ? List.of(value) : new TreeMap<>(Map.of("name", value));
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isRecord()) {
            List<Object> values = new ArrayList<>();
            for (RecordComponent component : plain.getRecordComponents()) {
                values.add(example(component.getGenericType(), random, depth + 1));
            }
            Class<?>[] types = Stream.of(plain.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new);
            return plain.getConstructor(types).newInstance(values.toArray());
        } else if (plain.isEnum()) {
            return plain.getEnumConstants()[random.nextInt(plain.getEnumConstants().length)];
        }
        return switch (plain.getSimpleName().toLowerCase(Locale.ROOT)) {
            case "string" -> "text " + random.nextInt();
            case "boolean" -> random.nextBoolean();
            case "int" -> 1;
            case "long" -> random.nextBoolean() ? 0L : random.nextLong();
            default -> random.nextBoolean() ? 0.0 : random.nextDouble();
        };
    }
}
