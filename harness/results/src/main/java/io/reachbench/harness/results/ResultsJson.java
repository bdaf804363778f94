package io.reachbench.harness.results;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.files.AtomicFiles;
import io.reachbench.text.FileErrors;
import io.reachbench.text.Secrets;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * Writes and reads {@code results.json}. Secrets are masked both ways, since release 0.2.0 saved them as they were
 * given.
 */
public final class ResultsJson {
    public static final String FILE_NAME = "results.json";

    private static final int MAX_QUOTED_CHARS = 40;
    private static final ObjectMapper MAPPER = mapper();

    private ResultsJson() {}

    /**
     * Replaces the file in {@code folder} in one step, so that neither a reader nor a power cut meets half of it. A sweep
     * does this after every run, so the runs, which {@link Results#add} has masked, are not searched whole again.
     */
    public static Path write(Path folder, ResultsFile results) {
        Secrets secrets = new Secrets();
        ObjectNode json =
                SecretFields.mask(object(results.with(results.gains(), results.points(), List.of())), secrets);
        json.putPOJO(
                "runs",
                results.runs().stream().map(run -> withoutQuoted(run, secrets)).toList());
        Path file = folder.resolve(FILE_NAME);
        Path draft = AtomicFiles.draftOf(file);
        try {
            try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
                MAPPER.writerWithDefaultPrettyPrinter()
                        .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                        .writeValue(out, json);
                out.write('\n');
                out.getFD().sync();
            }
            AtomicFiles.rename(draft, file);
            return file;
        } catch (IOException e) {
            var unused = draft.toFile().delete();
            throw new RunFailedException("cannot write " + file + ": " + FileErrors.reason(e), e);
        }
    }

    /**
     * Reads a file of this release or an earlier one. Fields that a later release added are skipped.
     *
     * @throws BadInputException naming the file and what is wrong with it
     */
    public static ResultsFile read(Path file) {
        try {
            JsonNode json = parse(file);
            JsonNode schema = json.path("schema");
            if (!schema.isIntegralNumber()) {
                throw new BadInputException("it has no schema number, so it is not a results.json of ReachBench");
            }
            if (schema.doubleValue() > ResultsFile.SCHEMA) {
                throw new BadInputException("it has schema " + schema + ", and this version reads up to "
                        + ResultsFile.SCHEMA + ". Use a newer ReachBench");
            }
            SecretFields.mask(json, new Secrets());
            // Each run's record takes the place of its tree, so that the heap need not hold all of both.
            if (json.get("runs") instanceof ArrayNode runs) {
                for (int i = 0; i < runs.size() && runs.get(i).isObject(); i++) {
                    runs.setPOJO(i, bind(runs.get(i), RunRecord.class, "runs[" + i + "]"));
                }
            }
            ResultsFile results = bind(json, ResultsFile.class, "");
            return json.path("points").findValue("marks") == null ? results.withFiguresMarked() : results;
        } catch (BadInputException e) {
            throw new BadInputException("cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    /** The value as the file would hold it. */
    public static JsonNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    /** The same for a record. */
    public static ObjectNode object(Record value) {
        return MAPPER.valueToTree(value);
    }

    static RunRecord masked(RunRecord run, Secrets secrets) {
        return bind(SecretFields.mask(tree(run), secrets), RunRecord.class, "");
    }

    /** A masked run without these secrets too, which can be only where it quotes a driver or a server. */
    static RunRecord withoutQuoted(RunRecord run, Secrets secrets) {
        boolean quotes = Stream.of(
                        run.errors(),
                        run.warnings(),
                        run.losses(),
                        run.failureCauses().keySet())
                .flatMap(Collection::stream)
                .anyMatch(sentence -> !secrets.maskMessage(sentence).equals(sentence));
        return quotes ? masked(run, secrets) : run;
    }

    private static ObjectMapper mapper() {
        ObjectMapper mapper = JsonMapper.builder()
                .enable(MapperFeature.SORT_CREATOR_PROPERTIES_BY_DECLARATION_ORDER)
                .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
                .enable(
                        DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                        DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS,
                        DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .build();
        for (Class<?> type : List.of(String.class, List.class, Map.class, SortedMap.class)) {
            mapper.configOverride(type).setSetterInfo(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL));
        }
        return mapper;
    }

    private static JsonNode parse(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            JsonNode json = MAPPER.readTree(in);
            if (json.isMissingNode()) {
                throw new BadInputException("it is empty");
            }
            return json;
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            boolean cut = e instanceof JsonEOFException
                    || String.valueOf(e.getOriginalMessage()).contains("end-of-input");
            throw new BadInputException(
                    cut ? "the JSON is cut off" + where : "bad JSON" + where + ": " + e.getOriginalMessage(), e);
        } catch (NoSuchFileException e) {
            throw new BadInputException("no such file", e);
        } catch (IOException e) {
            throw new BadInputException(FileErrors.reason(e), e);
        }
    }

    private static <T> T bind(JsonNode json, Class<T> type, String path) {
        try {
            return MAPPER.treeToValue(json, type);
        } catch (JsonProcessingException e) {
            throw new BadInputException(
                    e instanceof JsonMappingException misfit ? explain(misfit, json, path) : e.getOriginalMessage(), e);
        }
    }

    /**
     * Names the field as a path such as {@code runs[0].serverOps[1]}, since Jackson's own words are about Java types.
     */
    private static String explain(JsonMappingException e, JsonNode root, String rootPath) {
        StringBuilder path = new StringBuilder(rootPath);
        JsonNode node = root;
        for (JsonMappingException.Reference step : e.getPath()) {
            String field = step.getFieldName();
            path.append(field == null ? "[" + step.getIndex() + "]" : (path.isEmpty() ? "" : ".") + field);
            node = field == null ? node.path(step.getIndex()) : node.path(field);
        }
        if (node.isMissingNode()) {
            return path + " is missing";
        }
        String found = node.isContainerNode() ? (node.isArray() ? "a list" : "an object") : node.toString();
        Class<?> type = e instanceof MismatchedInputException mismatch ? mismatch.getTargetType() : null;
        return path
                + (type == null ? " cannot be " : " should be " + expected(type, node) + ", but is ")
                + found.substring(0, Math.min(found.length(), MAX_QUOTED_CHARS));
    }

    private static String expected(Class<?> type, JsonNode found) {
        if (type.isEnum()) {
            return "one of " + tree(type.getEnumConstants());
        } else if (type == boolean.class) {
            return "true or false";
        } else if (type.isPrimitive() || Number.class.isAssignableFrom(type)) {
            return found.isNumber() ? "a whole number" : "a number";
        }
        return type == String.class ? "text" : List.class.isAssignableFrom(type) ? "a list" : "an object";
    }
}
