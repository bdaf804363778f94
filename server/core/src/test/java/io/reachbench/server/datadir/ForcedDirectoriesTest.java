package io.reachbench.server.datadir;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which directories are forced, as the JVM's flight recorder saw it, and who may enter them. */
class ForcedDirectoriesTest {
    @TempDir
    Path root;

    @Test
    void everyDirectoryThatIsMadeForDataOrALogIsForced() throws IOException {
        Path datadir = root.resolve("a/b/data");
        Path logs = root.resolve("c/d/logs");

        assertThat(forcedDuring(() -> open(datadir)))
                .contains(root, root.resolve("a"), root.resolve("a/b"), datadir, datadir.resolve("server-000"));
        assertThat(forcedDuring(() -> logIn(logs, datadir)))
                .contains(root, root.resolve("c"), root.resolve("c/d"), logs);
    }

    @Test
    void anEraseForcesTheRemovalOfThePartitions() throws IOException {
        Path datadir = root.resolve("data");
        open(datadir);

        assertThat(forcedDuring(() -> DataDirectory.erase(datadir))).endsWith(datadir.resolve("server-000"), datadir);
    }

    @Test
    void otherUsersCannotEnterAPartitionOrALog() throws IOException {
        Path datadir = root.resolve("data");
        Path partition = datadir.resolve("server-000");
        open(datadir);
        assertThat(permissions(partition)).isEqualTo("rwx------");
        assertThat(permissions(logIn(root.resolve("logs"), datadir))).isEqualTo("rwx------");

        Files.setPosixFilePermissions(partition, PosixFilePermissions.fromString("rwxr-xr-x"));
        open(datadir);
        assertThat(permissions(partition)).isEqualTo("rwxr-x---");
    }

    private static void open(Path datadir) {
        DataDirectory.open(datadir, List.of(0), Map.of(), Map::of).close();
    }

    private static Path logIn(Path parent, Path datadir) {
        return LogFolder.create(datadir.resolve("server-000/engine"), LogFolder.Kind.EXTERNAL, Optional.of(parent))
                .path();
    }

    private static String permissions(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }

    private List<Path> forcedDuring(Runnable action) throws IOException {
        Path file = root.resolve("forces.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            action.run();
            recording.dump(file);
        }
        return RecordingFile.readAllEvents(file).stream()
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .map(force -> Path.of(force.getString("path")).normalize())
                .toList();
    }
}
