package io.reachbench.harness.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.api.BadInputException;
import io.reachbench.harness.experiment.SavedRun;
import io.reachbench.harness.report.Results;
import io.reachbench.text.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Takes up the results that an earlier start of the same sweep left. */
public final class SweepResumer {
    private SweepResumer() {}

    /**
     * The planned results with the earlier seed and every run that was finished. Failed points get another try.
     *
     * @throws BadInputException if the folder holds other results, which stay as they are
     */
    public static Results resume(Path folder, Results planned) {
        Path file = folder.resolve("results.json");
        if (!Files.exists(file)) {
            return planned;
        }
        JsonNode saved;
        try {
            saved = new ObjectMapper().readTree(file.toFile());
        } catch (IOException e) {
            throw damaged(file);
        }
        if (!saved.path("fingerprint").asText().equals(planned.fingerprint().digest())) {
            List<String> changed = changedInputs(saved, planned.fingerprint().inputs());
            if (!changed.isEmpty()) {
                throw new BadInputException(
                        file + " holds runs from before a change of " + String.join(" and ", changed)
                                + ", which cannot be mixed with new ones. Choose another --out");
            }
            StringJoiner command = new StringJoiner(" ");
            saved.path("command").forEach(word -> command.add(Secrets.maskArgument(word.asText())));
            throw new BadInputException(file + " holds the results of another command, or of other property files."
                    + " Choose another --out, or resume with the command that wrote it: ycsb " + command);
        }
        Results results = new Results(
                planned.title(),
                planned.bindings(),
                planned.points(),
                planned.fingerprint(),
                saved.path("seed").asLong());
        for (JsonNode node : saved.path("runs")) {
            if (!(node instanceof ObjectNode json) || !planned.points().contains(new SavedRun(json).point())) {
                throw damaged(file);
            }
            SavedRun run = new SavedRun(json);
            if (!run.isLeftOut()) {
                results.add(run.point(), run.repeat(), json);
            }
        }
        return results;
    }

    /** Results that name no inputs are from a release that recorded none, which is another build. */
    private static List<String> changedInputs(JsonNode saved, Map<String, String> now) {
        if (!saved.has("inputs")) {
            return saved.path("fingerprint").asText().isEmpty() ? List.of() : List.of(InputDigests.BUILD);
        }
        return saved.get("inputs")
                .valueStream()
                .filter(input -> now.containsKey(input.path("name").asText())
                        && !input.path("digest")
                                .asText()
                                .equals(now.get(input.path("name").asText())))
                .map(input -> input.path("name").asText())
                .toList();
    }

    private static BadInputException damaged(Path file) {
        return new BadInputException(
                "cannot resume from " + file + ": it is damaged or unreadable. Choose another --out");
    }
}
