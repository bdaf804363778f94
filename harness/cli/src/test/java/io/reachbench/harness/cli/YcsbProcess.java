package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A command in a JVM of its own, for tests of signals, the heap and the process's limits. */
record YcsbProcess(Process process, Path folder) implements AutoCloseable {
    private static final long MAX_SECONDS = 120;

    /** Runs in {@code folder/work}, which starts empty. */
    static YcsbProcess start(Path folder, int openFiles, String heap, String words) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                "ulimit -n " + openFiles + " && exec \"$@\"",
                "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-Xmx" + heap,
                "-Dreachbench.home=" + System.getProperty("reachbench.home"),
                "-cp",
                System.getProperty("java.class.path"),
                Ycsb.class.getName()));
        command.addAll(List.of(words.split(" ", -1)));
        return new YcsbProcess(
                new ProcessBuilder(command)
                        .directory(
                                Files.createDirectories(folder.resolve("work")).toFile())
                        .redirectOutput(folder.resolve("out").toFile())
                        .redirectError(folder.resolve("err").toFile())
                        .start(),
                folder);
    }

    void awaitError(String text) throws IOException, InterruptedException {
        for (int i = 0; i < 20 * MAX_SECONDS && process.isAlive() && !err().contains(text); i++) {
            Thread.sleep(50);
        }
        assertThat(err()).contains(text);
    }

    Invocation finish() throws IOException, InterruptedException {
        return finishWithin(MAX_SECONDS);
    }

    Invocation finishWithin(long seconds) throws IOException, InterruptedException {
        assertThat(process.waitFor(seconds, TimeUnit.SECONDS))
                .as("ended, after:%n%s", err())
                .isTrue();
        return new Invocation(process.exitValue(), Files.readString(folder.resolve("out")), err());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private String err() throws IOException {
        return Files.readString(folder.resolve("err"));
    }
}
