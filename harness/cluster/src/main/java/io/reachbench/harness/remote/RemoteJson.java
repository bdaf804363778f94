package io.reachbench.harness.remote;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.reachbench.api.RunFailedException;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;

/** The messages between this process and one that it started on another host. Each is ASCII on one line, whatever the locale. */
public final class RemoteJson {
    /** Tells our lines from what a login script prints. */
    private static final String MARK = "reachbench ";

    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .build();

    private RemoteJson() {}

    /** A record after the tag that its {@link JsonTypeName} gives, with no line ending. */
    public static String line(Object value) {
        return MARK + tagOf(value.getClass()) + " " + Uncheck.get(() -> MAPPER.writeValueAsString(value));
    }

    /**
     * The value of a record, or of one of a sealed type's records, or empty if the line is anything else.
     *
     * @throws RunFailedException if it claims to be one and is damaged
     */
    public static <T> Optional<T> read(String line, Class<T> type) {
        for (Class<?> each : type.isSealed() ? type.getPermittedSubclasses() : new Class<?>[] {type}) {
            String head = MARK + tagOf(each) + " ";
            // A login script's last line may lack its ending.
            int at = line.indexOf(head);
            if (at >= 0 && at == line.indexOf(MARK)) {
                try {
                    return Optional.ofNullable(type.cast(MAPPER.readValue(line.substring(at + head.length()), each)));
                } catch (IOException e) {
                    throw new RunFailedException(
                            "a " + tagOf(each) + " message is damaged, or is of another release", e);
                }
            }
        }
        return Optional.empty();
    }

    private static String tagOf(Class<?> type) {
        return Objects.requireNonNull(type.getAnnotation(JsonTypeName.class), "a message needs a tag")
                .value();
    }
}
