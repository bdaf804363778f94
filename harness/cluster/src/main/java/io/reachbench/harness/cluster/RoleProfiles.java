package io.reachbench.harness.cluster;

import io.reachbench.harness.series.Profile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Records the processes that {@code cluster up} started, through the JDK's {@code jcmd}. A failure is a warning. */
public final class RoleProfiles implements AutoCloseable {
    private static final String NAME =
            "name=reachbench-" + ProcessHandle.current().pid();
    private static final long PATIENCE_SECONDS = 30;

    private final Consumer<String> warnings;
    private final List<RoleProcess> recorded = new ArrayList<>();
    private Path folder = Path.of("");

    public RoleProfiles(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    void start(ClusterFile file, Path outputFolder) {
        folder = outputFolder.toAbsolutePath();
        List<String> command = new ArrayList<>(List.of("JFR.start", NAME, "settings=profile"));
        command.add("maxsize=" + Profile.MAX_BYTES);
        Profile.PRIVATE_EVENTS.forEach(event -> command.add(event + "#enabled=false"));
        for (RoleProcess process : processes(file.runDirectory())) {
            if (tell(process, command, "Started recording")) {
                recorded.add(process);
            }
        }
        if (!file.plan().sites().stream()
                .allMatch(site -> recorded.stream().anyMatch(process -> process.hosts(site)))) {
            warnings.accept("--profile records only the roles that cluster up started on this machine. Start the"
                    + " others with -XX:StartFlightRecording=settings=profile,filename=FILE in "
                    + (file.isSpread() ? "the cluster file's jvm." : "-jvm-args."));
        }
    }

    @Override
    public void close() {
        for (RoleProcess process : recorded) {
            Path file = folder.resolve(
                    "profile-" + process.kind() + "-" + process.indexes().get(0) + ".jfr");
            tell(process, List.of("JFR.stop", NAME, "filename=\"" + file + "\""), "written to");
        }
    }

    private static List<RoleProcess> processes(Path runDirectory) {
        if (!RunDirectory.hasState(runDirectory)) {
            return List.of();
        }
        try (RunDirectory directory = RunDirectory.open(runDirectory)) {
            return directory.processes().stream()
                    .filter(process -> process.host().isEmpty())
                    .toList();
        }
    }

    /** {@code jcmd} exits with 0 even when its command fails, so its answer is searched for {@code success}. */
    private boolean tell(RoleProcess process, List<String> command, String success) {
        String answer;
        try {
            // jcmd sends a signal, which must not reach another process that has been given the id.
            answer = process.isAlive() ? jcmd(process.pid(), command) : "it has ended";
        } catch (IOException e) {
            answer = String.valueOf(e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            answer = "interrupted";
        }
        if (!answer.contains(success)) {
            warnings.accept("cannot profile " + process + ": " + answer.strip().replace('\n', ' '));
        }
        return answer.contains(success);
    }

    private static String jcmd(long pid, List<String> command) throws IOException, InterruptedException {
        List<String> line = new ArrayList<>();
        line.add(Path.of(System.getProperty("java.home"), "bin", "jcmd").toString());
        line.add(Long.toString(pid));
        line.addAll(command);
        Process jcmd = new ProcessBuilder(line).redirectErrorStream(true).start();
        try {
            return jcmd.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)
                    ? new String(jcmd.getInputStream().readAllBytes(), Charset.defaultCharset())
                    : "jcmd did not answer in " + PATIENCE_SECONDS + " s";
        } finally {
            jcmd.destroyForcibly();
        }
    }
}
