package io.reachbench.bmv2;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.process.ChildProcess;
import io.reachbench.process.ChildProcess.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The programs that must be installed. */
enum Tool {
    P4C("p4c-bm2-ss", "p4c"),
    SIMPLE_SWITCH("simple_switch", "BMv2"),
    IP("ip", "iproute2"),
    SETSID("setsid", "util-linux");

    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    private final String file;
    private final String project;

    Tool(String file, String project) {
        this.file = file;
        this.project = project;
    }

    static String searchPath() {
        return System.getenv().getOrDefault("PATH", "");
    }

    Optional<Path> find(String searchPath) {
        // Many systems leave these off an ordinary user's PATH.
        String directories = this == IP ? searchPath + ":/usr/sbin:/sbin" : searchPath;
        return Arrays.stream(directories.split(":", -1))
                .filter(directory -> !directory.isEmpty())
                .map(directory -> Path.of(directory, file).toAbsolutePath())
                .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
                .findFirst();
    }

    String missingMessage() {
        return file + " (from " + project + ") is not on the PATH";
    }

    String path() {
        return find(searchPath())
                .orElseThrow(() -> new BadInputException(missingMessage()))
                .toString();
    }

    /** Starts the tool in the calling thread's network namespace. */
    ChildProcess start(Path directory, List<String> arguments) {
        return launch(directory, arguments, command -> ChildProcess.start(file, command));
    }

    Result run(String... arguments) {
        return run(Path.of("/"), List.of(arguments));
    }

    Result run(Path directory, List<String> arguments) {
        return launch(directory, arguments, command -> ChildProcess.run(file, command, TIMEOUT));
    }

    private <T> T launch(Path directory, List<String> arguments, Function<ProcessBuilder, T> launcher) {
        ProcessBuilder command =
                new ProcessBuilder(path()).directory(directory.toFile()).redirectErrorStream(true);
        command.command().addAll(arguments);
        try {
            return launcher.apply(command);
        } catch (RunFailedException e) {
            // A tool that cannot even be started is a fault of the installation, like one that is missing.
            throw e.getCause() instanceof IOException ? new BadInputException(String.valueOf(e.getMessage()), e) : e;
        }
    }
}
