package io.reachbench.harness.simulation.replay;

import io.reachbench.api.RunFailedException;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.files.Directories;
import io.reachbench.harness.simulation.RackModel;
import io.reachbench.harness.simulation.ServiceTimes;
import io.reachbench.harness.simulation.SimulationSettings;
import io.reachbench.harness.simulation.Simultaneously;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Finds out what the servers of some racks cost: surveys each, records its busiest server, and replays those side by side. */
public final class ServerProfiler {

    /** @param run how long the run will be */
    public record Request(RackModel model, RunPlan.Extent run) {
        /** Equal for two requests that would be given alike profiles. */
        public Object identity() {
            return List.of(model.binding().name(), model.steady().settings().asMap(), model.loaded(), run);
        }
    }

    /** A server that is to be measured, for the request of that number. */
    private record Subject(int number, RackModel steady, Survey survey, int server, ReplayLength length) {}

    private final Path scratch;
    private final Consumer<String> steps;
    private final BooleanSupplier stop;
    private final ReplayData data;
    private final Replays replay;

    // What does not depend on this machine, for the last requests.
    private List<Object> prepared = List.of();
    private List<ServerProfile> assumed = List.of();
    private List<Integer> numbers = List.of();
    private List<Recording> recorded = List.of();

    /** @param scratch an empty directory, which the caller removes with all that is in it */
    public ServerProfiler(Path scratch, Consumer<String> steps, BooleanSupplier stop) {
        this.scratch = scratch;
        this.steps = steps;
        this.stop = stop;
        data = new ReplayData(scratch.resolve("loaded"), steps, stop);
        replay = new Replays(data, scratch.resolve("engines"), steps, stop);
    }

    /**
     * Returns a profile for each request, in order. Asking for the same again replays the same recordings to new servers.
     *
     * @throws CancellationException once the user has asked to stop
     */
    public List<ServerProfile> profile(List<Request> requests) {
        try {
            List<Object> identities = requests.stream().map(Request::identity).toList();
            if (!identities.equals(prepared)) {
                prepared = List.of();
                prepare(requests);
                prepared = identities;
            }
            List<ServerProfile> profiles = new ArrayList<>(assumed);
            List<ServerProfile> measured = recorded.isEmpty() ? List.of() : replay.measure(recorded);
            for (int i = 0; i < recorded.size(); i++) {
                profiles.set(numbers.get(i), measured.get(i));
            }
            return profiles;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void prepare(List<Request> requests) throws IOException {
        steps.accept("finding the busiest server");
        // One at a time, which leaves a core to the JIT compiler while the code is cold.
        assumed = requests.stream().map(this::survey).toList();
        List<Subject> subjects = subjects(requests);
        numbers = subjects.stream().map(Subject::number).toList();
        Path folder = scratch.resolve("recorded");
        Directories.deleteTree(folder);
        Files.createDirectory(folder);
        if (!subjects.isEmpty()) {
            steps.accept("recording its requests");
        }
        recorded = Simultaneously.map(
                subjects.stream().map(Subject::steady).toList(),
                i -> record(subjects.get(i), folder.resolve(Integer.toString(i))));
    }

    private ServerProfile survey(Request request) {

        return new ServerProfile(
                Survey.of(request.model().steady(), request.run(), stop),
                ServiceTimes.assumed(request.model().settings()),
                null);
    }

    /** A server whose records are loaded already, or will be, stands for any that is no busier beyond chance. */
    private List<Subject> subjects(List<Request> requests) {
        List<Subject> chosen = new ArrayList<>();
        for (int number = 0; number < requests.size(); number++) {
            RackModel steady = requests.get(number).model().steady();
            if (steady.settings().get(SimulationSettings.COST).isEmpty()) {
                Survey survey = assumed.get(number).survey();
                IntStream chosenBefore = chosen.stream()
                        .filter(other -> steady.loaded())
                        .mapToInt(Subject::server)
                        .filter(other -> other < survey.requests().size());
                int server = IntStream.concat(chosenBefore, data.loadedServer(steady).stream())
                        .filter(survey::isAmongBusiest)
                        .findFirst()
                        .orElse(survey.busiest());

                chosen.add(new Subject(
                        number,
                        steady,
                        survey,
                        server,
                        ReplayLength.of(steady, survey, requests.get(number).run())));
            }
        }
        return chosen;
    }

    private Recording record(Subject subject, Path file) {
        try {
            return RequestRecorder.record(
                    subject.steady(), subject.survey(), subject.server(), subject.length(), file, stop);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private RunFailedException failure(IOException cause) {
        return new RunFailedException(
                "cannot replay the busiest server in " + scratch + ": " + FileErrors.reason(cause), cause);
    }
}
