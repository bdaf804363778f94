package io.reachbench.harness.sweep;

import io.reachbench.api.BadInputException;
import io.reachbench.harness.results.Results;
import io.reachbench.harness.results.ResultsFile;
import io.reachbench.harness.results.ResultsJson;
import io.reachbench.harness.results.RunRecord;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Loads the results that an earlier start of the same sweep left. */
public final class SweepResumer {
    private SweepResumer() {}

    /**
     * The planned results with the earlier seed and every run that was finished. Failed points get another try.
     *
     * @throws BadInputException if the folder holds other results, which stay as they are
     */
    public static Results resume(Path folder, Results planned) {
        Path file = folder.resolve(ResultsJson.FILE_NAME);
        if (!Files.exists(file)) {
            return planned;
        }
        ResultsFile saved;
        try {
            saved = ResultsJson.read(file);
        } catch (BadInputException e) {
            throw damaged(String.valueOf(e.getMessage()));
        }
        if (!saved.fingerprint().equals(planned.fingerprint().digest())) {
            List<String> changed = changedInputs(saved, planned.fingerprint().inputs());
            if (!changed.isEmpty()) {
                throw new BadInputException(
                        file + " holds runs from before a change of " + String.join(" and ", changed)
                                + ", which cannot be mixed with new ones. Choose another --out");
            }

            throw new BadInputException(file + " holds the results of another command, or of other property files."
                    + " Choose another --out, or resume with the command that wrote it: ycsb "
                    + String.join(" ", saved.command()));
        }
        Results results =
                new Results(planned.title(), planned.bindings(), planned.points(), planned.fingerprint(), saved.seed());
        for (RunRecord run : saved.runs()) {
            if (!planned.points().contains(run.point())) {
                throw damaged(file + " has a run of an unknown point");
            }
            if (!run.leftOut()) {
                results.add(run);
            }
        }
        return results;
    }

    /** Release 0.2.0 recorded no inputs, and is another build. */
    private static List<String> changedInputs(ResultsFile saved, Map<String, String> now) {
        if (saved.inputs().isEmpty()) {
            return saved.fingerprint().isEmpty() ? List.of() : List.of(InputDigests.BUILD);
        }
        return saved.inputs().stream()
                .filter(input -> !input.digest().equals(now.getOrDefault(input.name(), input.digest())))
                .map(ResultsFile.Input::name)
                .toList();
    }

    private static BadInputException damaged(String why) {
        return new BadInputException(
                "cannot resume from results that are damaged or unreadable: " + why + ". Choose another --out");
    }
}
