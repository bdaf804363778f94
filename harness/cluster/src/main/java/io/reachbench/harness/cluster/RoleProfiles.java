package io.reachbench.harness.cluster;

import io.reachbench.api.RunFailedException;
import io.reachbench.harness.series.Profile;
import io.reachbench.process.ChildProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Records the processes that {@code cluster up} started, through the JDK's {@code jcmd}. A failure is a warning. */
final class RoleProfiles {
    private static final String NAME =
            "name=reachbench-" + ProcessHandle.current().pid();
    private static final Duration JCMD_LIMIT = Duration.ofSeconds(30);

    private RoleProfiles() {}

    /** Returns what stops the recordings and saves them in {@code folder}. */
    static Runnable start(ClusterFile file, Path folder, Consumer<String> warnings) {
        List<RoleProcess> recorded = new ArrayList<>();
        List<String> command = new ArrayList<>(List.of("JFR.start", NAME, "settings=profile"));
        command.add("maxsize=" + Profile.MAX_BYTES);
        Profile.PRIVATE_EVENTS.forEach(event -> command.add(event + "#enabled=false"));
        for (RoleProcess process : processes(file.runDirectory())) {
            if (jcmd(process, command, "Started recording", warnings)) {
                recorded.add(process);
            }
        }
        if (!file.plan().sites().stream()
                .allMatch(site -> recorded.stream().anyMatch(process -> process.hosts(site)))) {
            warnings.accept("--profile records only the roles that cluster up started on this machine. Start the"
                    + " others with -XX:StartFlightRecording=settings=profile,filename=FILE in "
                    + (file.isSpread() ? "the cluster file's jvm." : "-jvm-args."));
        }
        return () -> recorded.forEach(process -> save(process, folder.toAbsolutePath(), warnings));
    }

    private static void save(RoleProcess process, Path folder, Consumer<String> warnings) {
        Path file = folder.resolve(
                "profile-" + process.kind() + "-" + process.indexes().get(0) + ".jfr");
        jcmd(process, List.of("JFR.stop", NAME, "filename=\"" + file + "\""), "written to", warnings);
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
    private static boolean jcmd(RoleProcess process, List<String> command, String success, Consumer<String> warnings) {
        ProcessBuilder jcmd = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(), "" + process.pid());
        jcmd.command().addAll(command);
        String answer;
        try {
            // jcmd sends a signal, which must not reach another process that has been given the id.
            answer = process.isAlive()
                    ? ChildProcess.run("jcmd", jcmd, JCMD_LIMIT).output()
                    : "it has ended";
        } catch (RunFailedException e) {
            answer = String.valueOf(e.getMessage());
        }
        if (!answer.contains(success)) {
            warnings.accept("cannot profile " + process + ": " + answer.replace('\n', ' '));
        }
        return answer.contains(success);
    }
}
