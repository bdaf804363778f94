package io.reachbench.harness.slurm;

import io.reachbench.api.RunFailedException;
import io.reachbench.process.ChildProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One job array, through Slurm's own commands. It goes by a name that no other job has, since that is known before it
 * is submitted and is never used again, and neither holds for its id.
 */
record JobArray(String name) {
    private static final Duration COMMAND_LIMIT = Duration.ofMinutes(1);
    private static final Pattern TASK = Pattern.compile("(?m)^(\\d{1,9}) (\\w+)");
    private static final Set<String> ENDED = Set.of(
            "COMPLETED",
            "FAILED",
            "CANCELLED",
            "TIMEOUT",
            "NODE_FAIL",
            "PREEMPTED",
            "OUT_OF_MEMORY",
            "BOOT_FAIL",
            "DEADLINE");

    static boolean hasEnded(String state) {
        return ENDED.contains(state);
    }

    /**
     * Gives each task a whole node. Returns the array's id.
     *
     * @param options the user's, which win over that
     */
    String submit(
            Path script,
            List<Integer> tasks,
            boolean oneAtATime,
            List<String> options,
            Map<String, String> environment) {
        ProcessBuilder sbatch = new ProcessBuilder(
                "sbatch", "--parsable", "--exclusive", "--no-requeue", "--export=ALL", "--output=/dev/null");
        sbatch.command().addAll(options);
        sbatch.command()
                .addAll(List.of(
                        "--nodes=1",
                        "--job-name=" + name,
                        "--array=" + tasks.stream().map(String::valueOf).collect(Collectors.joining(","))
                                + (oneAtATime ? "%1" : ""),
                        script.toAbsolutePath().toString()));
        sbatch.environment().clear();
        sbatch.environment().putAll(environment);
        return run(sbatch)
                .lines()
                .filter(line -> line.matches("\\d+(;.*)?"))
                .findFirst()
                .orElse("")
                .replaceFirst(";.*", "");
    }

    /** Each task's state, such as {@code RUNNING}. Slurm forgets a task some minutes after its end. */
    Map<Integer, String> states() {
        return parseStates(run(withoutDefaults(
                "SQUEUE_",
                "squeue",
                "--noheader",
                "--all",
                "--array",
                "--states=all",
                "--name=" + name,
                "--format=%K %T")));
    }

    static Map<Integer, String> parseStates(String listing) {
        return TASK.matcher(listing)
                .results()
                .collect(Collectors.toMap(
                        task -> Integer.valueOf(task.group(1)), task -> task.group(2), (first, again) -> first));
    }

    void cancel() {
        var unused = run(withoutDefaults("SCANCEL_", "scancel", "--name=" + name));
    }

    /** A user's variables could hide tasks, or make the command ask a question. */
    private static ProcessBuilder withoutDefaults(String prefix, String... words) {
        ProcessBuilder command = new ProcessBuilder(words);
        command.environment().keySet().removeIf(variable -> variable.startsWith(prefix));
        return command;
    }

    private static String run(ProcessBuilder command) {
        String program = command.command().get(0);
        ChildProcess.Result result = ChildProcess.run("Slurm's " + program, command, COMMAND_LIMIT);
        if (result.status() != 0) {
            throw new RunFailedException(program + " ended with status " + result.status() + ": " + result.output());
        }
        return result.output();
    }
}
