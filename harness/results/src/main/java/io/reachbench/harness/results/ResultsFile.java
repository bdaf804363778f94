package io.reachbench.harness.results;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All of {@code results.json}, whose fields docs/reference/results.md describes. The components of this record and of
 * those in it are the file's fields, in order. Fields may be added, but never changed.
 *
 * @param gains and {@code points} follow from the runs
 */
public record ResultsFile(
        int schema,
        String version,
        @JsonSetter(nulls = Nulls.SET) @Nullable String commit,
        List<String> command,
        @Nullable MachineDescription machine,
        boolean interrupted,
        List<String> warnings,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) String title,
        long seed,
        String fingerprint,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Input> inputs,
        List<String> varied,
        List<GainRecord> gains,
        List<PointRecord> points,
        @Required List<RunRecord> runs) {
    static final int SCHEMA = 1;

    /** The build, or a file that the runs read. */
    public record Input(String name, String digest) {}

    /** A copy with other measurements. */
    public ResultsFile with(List<GainRecord> gains, List<PointRecord> points, List<RunRecord> runs) {
        return new ResultsFile(
                schema,
                version,
                commit,
                command,
                machine,
                interrupted,
                warnings,
                title,
                seed,
                fingerprint,
                inputs,
                varied,
                gains,
                points,
                runs);
    }

    /** The baseline first. */
    public List<String> bindings() {
        return Stream.concat(
                        gains.stream().flatMap(gain -> Stream.of(gain.baseline(), gain.binding())),
                        runs.stream().map(RunRecord::binding))
                .distinct()
                .toList();
    }

    /**
     * For a file of release 0.2.0, which had no marks. The arithmetic is unchanged, so a figure stays as it was
     * unless a mark withholds it or leaves out one of its repeats.
     */
    ResultsFile withFiguresMarked() {
        List<String> bindings = bindings();
        Map<Point, List<RunRecord>> byPoint = runs.stream().collect(Collectors.groupingBy(RunRecord::point));
        List<GainRecord> newGains = new ArrayList<>();
        List<PointRecord> newPoints = new ArrayList<>();
        for (PointRecord point : points) {
            List<GainRecord> saved = gains.stream()
                    .filter(gain -> point.point().equals(gain.point()))
                    .toList();
            Summary summary = new Summary(bindings, byPoint.getOrDefault(point.point(), List.of()), saved);
            newGains.addAll(GainRecord.of(point.point(), summary));
            newPoints.add(PointRecord.of(point.point(), point.error(), summary));
        }
        return with(newGains, newPoints, runs);
    }
}
