package io.reachbench.harness.remote;

import io.reachbench.net.udp.Cpus;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One machine of a cluster.
 *
 * @param launcher the words that run a command there, or none if it is this machine
 * @param home where ReachBench is installed there
 * @param cores the CPUs that our processes there may use, or all if it is empty
 * @param datadir where its servers keep their data, if that is not the cluster's {@code datadir}
 * @param jvmArguments for every process there
 */
public record Computer(
        String name,
        List<String> launcher,
        String home,
        List<Integer> cores,
        Optional<String> datadir,
        List<String> jvmArguments) {
    public boolean isLocal() {
        return launcher.isEmpty();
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

    /**
     * One line that replaces the {@link #shell} with {@code ycsb ARGUMENTS}. A shell may read ahead, so send that command its
     * input only after it has said something.
     */
    public byte[] script(List<String> arguments) {
        return (commandLine(arguments) + "\n").getBytes(StandardCharsets.UTF_8);
    }

    /** The same, for a command whose whole input is {@code input}, in Base64 on one line. */
    public byte[] script(List<String> arguments, byte[] input) {
        return (commandLine(arguments) + " <<'.'\n" + Base64.getEncoder().encodeToString(input) + "\n.\n")
                .getBytes(StandardCharsets.UTF_8);
    }

    private String commandLine(List<String> arguments) {
        List<String> words = new ArrayList<>();
        if (!cores.isEmpty()) {
            words.addAll(List.of("taskset", "-c", Cpus.text(cores)));
        }
        words.add(home + "/bin/ycsb");
        jvmArguments.forEach(argument -> words.add("-jvm-args=" + ShellWords.quote(argument)));
        words.addAll(arguments);
        return words.stream().map(ShellWords::quote).collect(Collectors.joining(" ", "exec ", ""));
    }

    @Override
    public String toString() {
        return "host " + name;
    }
}
