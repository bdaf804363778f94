package io.reachbench.harness.remote;

import io.reachbench.api.Settings;
import io.reachbench.net.meter.Cpus;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One machine of a cluster.
 *
 * @param launcher the words that run a command there, or none if it is this machine
 * @param home where ReachBench is installed there
 * @param cores the CPUs that our processes there may use, or all if it is empty
 * @param properties that have another value there than in the rest of the cluster
 * @param jvmArguments for every process there
 */
public record RemoteHost(
        String name,
        List<String> launcher,
        String home,
        List<Integer> cores,
        Map<String, String> properties,
        List<String> jvmArguments) {
    /** The settings, with this host's own values in place. */
    public Settings over(Settings settings) {
        Settings own = settings;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            own = own.with(property.getKey(), property.getValue(), toString());
        }
        return own;
    }

    /**
     * Prepares a shell on this machine that reads its commands from standard input. Give it a {@link #script}.
     *
     * <p>OpenSSH joins its arguments into a line for a shell, and {@code srun} and {@code kubectl exec} pass them on as they
     * are. The one word {@code sh} means the same to all, and what follows on standard input is in no process list.
     */
    public ProcessBuilder shell() {
        List<String> command = new ArrayList<>(launcher);
        command.add("sh");
        return new ProcessBuilder(command);
    }

    /** Replaces the {@link #shell} with {@code ycsb ARGUMENTS}. A shell may read ahead, so send that command its input only after it has printed something. */
    public String script(List<String> arguments) {
        return preamble() + commandLine(arguments) + "\n";
    }

    /** Why a command failed here, from its launcher's status and last line of output. */
    public String cannotRun(int status, String lastLine) {
        String cause =
                lastLine.isBlank() ? "exit status " + status : lastLine.strip().replaceFirst("^error: ", "");
        return "cannot run " + home + "/bin/ycsb on " + this + ": " + cause;
    }

    /**
     * A script that runs the command with {@code input}, in Base64 on one line, as all its input. While it runs, each line
     * that the shell is sent names a signal for it. It is killed if the shell's input ends.
     */
    String controlledScript(List<String> arguments, byte[] input) {
        // The braces make the shell read all of it before it runs any.
        String script =
                """
                { exec 3<&0
                %s 3<&- <<'.' &
                %s
                .
                child=$!
                { while read -r signal; do kill -s "$signal" $child; done; kill -s KILL $child; } <&3 >/dev/null 2>&1 &
                reader=$!
                wait $child 2>/dev/null; status=$?
                kill $reader 2>/dev/null; exit $status; }
                """.formatted(commandLine(arguments), Base64.getEncoder().encodeToString(input));
        return preamble() + script;
    }

    /** JVM options may hold a password, so they go by the environment, which no other user can list. */
    private String preamble() {
        String options = jvmArguments.stream().map(ShellWords::quote).collect(Collectors.joining(" "));
        return Logins.GREET + "export REACHBENCH_JVM_ARGS=" + ShellWords.quote(options) + "\n";
    }

    private String commandLine(List<String> arguments) {
        List<String> words = new ArrayList<>();
        if (!cores.isEmpty()) {
            words.addAll(List.of("taskset", "-c", Cpus.text(cores)));
        }
        words.add(home + "/bin/ycsb");
        words.addAll(arguments);
        return words.stream().map(ShellWords::quote).collect(Collectors.joining(" ", "exec ", ""));
    }

    @Override
    public String toString() {
        return "host " + name;
    }
}
