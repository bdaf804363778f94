package io.reachbench.harness.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.files.AtomicFiles;
import io.reachbench.files.LockFile;
import io.reachbench.files.PrivateFiles;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The roles' logs and the list of the processes that were started. One command at a time has it open. */
final class RunDirectory implements AutoCloseable {
    private static final String HEADER = "reachbench-cluster-state 2";

    private static final Pattern LINE = Pattern.compile(
            "([a-z]+) (\\d{1,6}(?:,\\d{1,6})*+) rank=(\\d{1,6}) pid=(\\d{1,18}) started=(\\d{1,18})(?: host=(\\S+))?");

    private final Path directory;
    private final LockFile lock;
    private final List<RoleProcess> processes = new ArrayList<>();

    private RunDirectory(Path directory, LockFile lock) {
        this.directory = directory;
        this.lock = lock;
    }

    static boolean hasState(Path directory) {
        return Files.exists(stateFile(directory));
    }

    /** Whether it is known to have none. That is not known of a directory that this user cannot enter. */
    static boolean lacksState(Path directory) {
        return Files.notExists(stateFile(directory));
    }

    static RunDirectory open(Path directory) {
        try {
            PrivateFiles.createDirectory(directory);
            RunDirectory opened = new RunDirectory(
                    directory,
                    LockFile.tryLock(directory.resolve("lock"))
                            .orElseThrow(() -> new RunFailedException(
                                    "another command is starting or stopping the cluster of " + directory)));
            try {
                opened.read();
            } catch (IOException | RuntimeException e) {
                opened.close();
                throw e;
            }
            return opened;
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot use the run directory " + directory + " (see rundir): " + FileErrors.reason(e), e);
        }
    }

    /** Those that were started and have not been stopped, alive or not. */
    List<RoleProcess> processes() {
        return List.copyOf(processes);
    }

    Path logOf(String kind, int firstIndex) {
        return directory.resolve(kind + "-" + firstIndex + ".log");
    }

    void add(RoleProcess process) {
        processes.add(process);
        write();
    }

    void remove(RoleProcess process) {
        processes.remove(process);
        write();
        if (processes.stream().noneMatch(other -> other.log().equals(process.log()))) {
            RoleProcess.removeControlFiles(process.log());
        }
    }

    @Override
    public void close() {
        lock.close();
    }

    private void read() throws IOException {

        Path state = stateFile(directory);
        List<String> lines = hasState(directory) ? Files.readAllLines(state) : List.of(HEADER);
        if (lines.isEmpty() || !lines.get(0).equals(HEADER)) {
            throw damaged(1, "it is of another release, or damaged");
        }
        for (int i = 1; i < lines.size(); i++) {
            Matcher line = LINE.matcher(lines.get(i));
            if (!line.matches()) {
                throw damaged(i + 1, "this line is damaged");
            }
            List<Integer> indexes = Arrays.stream(line.group(2).split(",", -1))
                    .map(Integer::valueOf)
                    .toList();
            processes.add(new RoleProcess(
                    line.group(1),
                    indexes,
                    Integer.parseInt(line.group(3)),
                    Long.parseLong(line.group(4)),
                    Instant.ofEpochMilli(Long.parseLong(line.group(5))),
                    logOf(line.group(1), indexes.get(0)),
                    Optional.ofNullable(line.group(6))));
        }
    }

    private BadInputException damaged(int line, String cause) {
        return new BadInputException(stateFile(directory) + ":" + line + ": " + cause
                + ". Stop the roles yourself, by the ids that cluster status shows, and remove the file");
    }

    private void write() {
        List<String> lines = new ArrayList<>(List.of(HEADER));
        for (RoleProcess process : processes) {
            lines.add(process.kind() + " "
                    + process.indexes().stream().map(String::valueOf).collect(Collectors.joining(","))
                    + " rank=" + process.rank() + " pid=" + process.pid() + " started="
                    + process.started().toEpochMilli()
                    + process.host().map(host -> " host=" + host).orElse(""));
        }
        try {
            if (processes.isEmpty()) {
                Files.deleteIfExists(stateFile(directory));
            } else {
                AtomicFiles.replacePrivate(
                        stateFile(directory), (String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            throw new RunFailedException("cannot write " + stateFile(directory) + ": " + e, e);
        }
    }

    private static Path stateFile(Path directory) {
        return directory.resolve("state");
    }
}
