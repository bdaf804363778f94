package io.reachbench.bmv2;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The programs that must be installed. */
enum Tool {
    P4C("p4c-bm2-ss", "p4c"),
    SIMPLE_SWITCH("simple_switch", "BMv2"),
    IP("ip", "iproute2"),
    SETSID("setsid", "util-linux");

    private static final int MAX_OUTPUT_BYTES = 1 << 16;
    private static final int MAX_MINUTES = 10;

    record Result(int status, String output) {}

    private final String file;
    private final String origin;

    Tool(String file, String origin) {
        this.file = file;
        this.origin = origin;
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

    String absence() {
        return file + " (from " + origin + ") is not on the PATH";
    }

    String path() {
        return find(searchPath())
                .orElseThrow(() -> new BadInputException(absence()))
                .toString();
    }

    /** Starts the tool in the calling thread's network namespace. */
    Process start(Path directory, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(path()));
        command.addAll(arguments);
        try {
            return new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            throw new BadInputException("cannot start " + file + ": " + e.getMessage(), e);
        }
    }

    Result run(String... arguments) {
        return run(Path.of("/"), List.of(arguments));
    }

    Result run(Path directory, List<String> arguments) {
        Process process = start(directory, arguments);
        CompletableFuture<String> output = outputOf(process);
        try {
            if (!process.waitFor(MAX_MINUTES, TimeUnit.MINUTES)) {
                throw new RunFailedException(file + " did not finish in " + MAX_MINUTES + " minutes");
            }
            return new Result(process.exitValue(), output.join());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RunFailedException("interrupted while waiting for " + file, e);
        } finally {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
        }
    }

    /** The start of what a process prints, once it has ended. The rest is read too, so that it never blocks. */
    static CompletableFuture<String> outputOf(Process process) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try (var in = process.getInputStream()) {
                        String text = new String(in.readNBytes(MAX_OUTPUT_BYTES), StandardCharsets.UTF_8);
                        in.transferTo(OutputStream.nullOutputStream());
                        return text.strip();
                    } catch (IOException e) {
                        return "(its output could not be read: " + e.getMessage() + ")";
                    }
                },
                task -> {
                    Thread reader = new Thread(task, "tool-output");
                    reader.setDaemon(true);
                    reader.start();
                });
    }
}
