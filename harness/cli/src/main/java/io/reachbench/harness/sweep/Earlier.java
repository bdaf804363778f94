package io.reachbench.harness.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.api.BadInputException;
import io.reachbench.harness.experiment.SavedRun;
import io.reachbench.harness.report.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;

/** Takes up the results that an earlier start of the same sweep left. */
public final class Earlier {
    private Earlier() {}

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
        if (!saved.path("fingerprint").asText().equals(planned.fingerprint())) {
            StringJoiner command = new StringJoiner(" ");
            saved.path("command").forEach(word -> command.add(word.asText()));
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

    private static BadInputException damaged(Path file) {
        return new BadInputException(
                "cannot resume from " + file + ": it is damaged or unreadable. Choose another --out");
    }
}
