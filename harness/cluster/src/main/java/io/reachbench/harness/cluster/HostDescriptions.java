package io.reachbench.harness.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.harness.remote.RemoteBuild;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the hosts said of their machines when roles last started there, kept in the run directory for the results. */
final class HostDescriptions {
    private static final String HEADER = "reachbench-cluster-machines 1";

    private HostDescriptions() {}

    /** By host. Empty if there is no such file that this release can read. */
    static Map<String, String> read(Path runDirectory) {
        Map<String, String> machines = new TreeMap<>();
        try {
            List<String> lines = Files.readAllLines(runDirectory.resolve("machines"));
            if (lines.indexOf(HEADER) == 0) {
                lines.stream()
                        .skip(1)
                        .map(line -> line.split(" ", 2))
                        .filter(words -> words.length == 2)
                        .forEach(words -> machines.put(words[0], words[1]));
            }
        } catch (IOException startedElsewhere) {
            // The results say that the machines are not known.
        }
        return machines;
    }

    static void add(Path runDirectory, Map<String, RemoteBuild> builds) {
        Map<String, String> machines = read(runDirectory);
        builds.forEach((host, build) -> machines.put(host, build.machine()));
        List<String> lines = new ArrayList<>(List.of(HEADER));
        machines.forEach((host, machine) -> lines.add(host + " " + machine));
        Path file = runDirectory.resolve("machines");
        try {
            if (Files.exists(file) && Files.size(file) > 0 && read(runDirectory).isEmpty()) {
                throw new BadInputException(
                        file + " was not written by cluster up, which would replace it. Give another rundir");
            }
            Files.write(file, lines);
        } catch (IOException e) {
            throw new RunFailedException("cannot write in " + runDirectory + ": " + e, e);
        }
    }
}
