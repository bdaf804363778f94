package io.reachbench.harness.series;

import io.reachbench.api.RunFailedException;
import java.io.IOException;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.List;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/** A Java Flight Recorder recording of this process, whose threads are named after their roles. */
public record Profile(Recording recording, Path file) implements AutoCloseable {
    /** Beyond this, the oldest part is dropped. */
    public static final long MAX_BYTES = 256 << 20;

    /** These would copy the user's environment and arguments, secrets included, into a file that gets passed around. */
    public static final List<String> PRIVATE_EVENTS = List.of(
            "jdk.InitialEnvironmentVariable",
            "jdk.InitialSystemProperty",
            "jdk.SystemProcess",
            "jdk.JVMInformation",
            "jdk.ProcessStart");

    /** The same in newer JDKs. An older one refuses their names on its command line, but not here. */
    private static final List<String> NEWER_PRIVATE_EVENTS =
            List.of("jdk.JavaAgent", "jdk.NativeAgent", "jdk.InitialSecurityProperty");

    /** Records until it is closed, and then replaces {@code file}. */
    public static Profile start(Path file) {
        try {
            Recording recording = new Recording(Configuration.getConfiguration("profile"));
            PRIVATE_EVENTS.forEach(recording::disable);
            NEWER_PRIVATE_EVENTS.forEach(recording::disable);
            recording.setMaxSize(MAX_BYTES);
            recording.start();
            return new Profile(recording, file);
        } catch (IOException | ParseException | IllegalStateException e) {
            throw new RunFailedException("--profile: cannot start Java Flight Recorder: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        try (recording) {
            recording.stop();
            recording.dump(file);
        } catch (IOException e) {
            throw new RunFailedException("cannot write " + file + ": " + e.getMessage(), e);
        }
    }
}
