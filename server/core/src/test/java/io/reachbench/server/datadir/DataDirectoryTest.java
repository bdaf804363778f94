package io.reachbench.server.datadir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.reachbench.api.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DataDirectoryTest {
    private static final Map<String, String> RACK = Map.of("servers", "3", "partition", "range");
    private static final List<Integer> ALL = List.of(0, 1, 2);

    @TempDir
    Path root;

    private Path datadir;

    @BeforeEach
    void chooseDirectory() {
        datadir = root.resolve("new/data");
    }

    @Test
    void whatWasStoredFirstIsKeptAndCopiedToLaterPartitions() {
        try (DataDirectory first = open(List.of(0))) {
            assertThat(first.stored()).containsEntry("boundaries", "g,p");
            assertThat(first.enginePath(0)).isEmptyDirectory().hasParent(datadir.resolve("server-000"));
        }
        try (DataDirectory later = DataDirectory.open(datadir, ALL, RACK, () -> {
            throw new AssertionError("asked again");
        })) {

            assertThat(later.stored()).isEqualTo(Map.of("servers", "3", "partition", "range", "boundaries", "g,p"));
        }
    }

    @Test
    void otherSettingsAreRefusedEvenForAPartitionThatIsNew() throws IOException {
        fill();
        assertRefused(
                () -> DataDirectory.open(datadir, List.of(7), Map.of("servers", "8"), Map::of),
                "written with servers=3, but this run has servers=8");
    }

    @Test
    void aRefusalCreatesNoLockFile() throws IOException {
        fill();
        Files.delete(datadir.resolve("reachbench.lock"));
        Files.delete(datadir.resolve("server-000/lock"));
        assertRefused(() -> DataDirectory.open(datadir, ALL, Map.of("partition", "hash"), Map::of), "partition=range");
    }

    @Test
    void aFailureToComputeTheNewEntriesCreatesNothing() throws IOException {
        assertRefused(
                () -> DataDirectory.open(datadir, ALL, RACK, () -> {
                    throw new BadInputException("no boundaries");
                }),
                "no boundaries");
    }

    @Test
    void aPartitionInUseIsRefusedHereAndStaysLockedAgainstOtherProcesses() throws Exception {
        try (DataDirectory held = open(List.of(2))) {
            Path alias = Files.createSymbolicLink(root.resolve("alias"), datadir);
            assertRefused(() -> DataDirectory.open(alias, ALL, RACK, Map::of), "is in use");
            assertRefused(() -> DataDirectory.erase(datadir), "is in use");
            Process other = startHolder(2);
            try {
                assertThat(other.inputReader().readLine()).contains("is in use");
            } finally {
                other.destroyForcibly().waitFor();
            }
            assertThat(held.enginePath(2)).exists();
        }
        open(ALL).close();
    }

    @Test
    void processesShareANewDirectoryAndTheirLocksDieWithThem() throws Exception {
        List<Process> holders = new ArrayList<>();
        try {
            for (int partition : ALL) {
                holders.add(startHolder(partition));
            }
            Set<String> boundaries = new HashSet<>();
            for (Process holder : holders) {
                boundaries.add(holder.inputReader().readLine());
            }
            assertThat(boundaries).singleElement().asString().startsWith("chosen by ");
            assertRefused(() -> open(List.of(1)), "is in use");
            assertRefused(() -> DataDirectory.erase(datadir), "is in use");
        } finally {
            for (Process holder : holders) {
                holder.destroyForcibly().waitFor();
            }
        }
        open(ALL).close();
    }

    @ParameterizedTest
    @CsvSource({"'g,p', 'g,q', checksum", "format=1, '', no format", "format=1, format=2, later release"})
    void anAlteredManifestIsRefused(String text, String replacement, String reason) throws IOException {
        fill();
        edit("server-001/partition.properties", text, replacement);
        assertRefused(() -> open(ALL), reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"server-001", "server-001/engine", "server-001/partition.properties"})
    void aLostPartIsRefusedAndErasingIsARemedy(String lost) throws IOException {
        fill();
        Files.move(datadir.resolve(lost), root.resolve("elsewhere"));
        assertRefused(() -> open(ALL), datadir.resolve(lost) + " is missing");
        DataDirectory.erase(datadir);
        assertThat(datadir).isEmptyDirectory();
    }

    @Test
    void aPartitionFromAnotherPlaceOrDataSetIsRefused() throws IOException {
        open(List.of(0)).close();
        Path other = root.resolve("other");
        DataDirectory.open(other, ALL, RACK, () -> Map.of("boundaries", "a,b")).close();
        Files.move(other.resolve("server-001"), datadir.resolve("server-002"));
        assertRefused(() -> open(ALL), "belongs to partition 1");
        Files.move(datadir.resolve("server-002"), datadir.resolve("server-001"));
        assertRefused(() -> open(ALL), "mixes two data sets");
    }

    @Test
    void aCrashDuringCreationIsFinishedByTheNextOpen() throws IOException {
        open(List.of(0)).close();
        Files.delete(datadir.resolve("reachbench.properties"));
        Files.createDirectories(datadir.resolve("server-001/engine"));
        Files.writeString(datadir.resolve("server-001/partition.properties.tmp"), "# Writ");
        open(ALL).close();
        assertThat(ExpectedContents.read(datadir).created()).containsExactlyInAnyOrderElementsOf(ALL);
    }

    @Test
    void aCrashDuringErasureIsRefusedUntilItIsFinished() throws IOException {
        fill();
        new ExpectedContents(Set.copyOf(ALL), true).write(datadir);
        assertRefused(() -> open(ALL), "partly erased");
        DataDirectory.erase(datadir);
        assertThat(datadir).isEmptyDirectory();
    }

    @Test
    void aFileIsNoDataDirectory() throws IOException {
        Path file = Files.createFile(root.resolve("new"));
        assertRefused(() -> open(ALL), file + " is not a directory");
        assertRefused(() -> DataDirectory.erase(file), "is not a directory");
    }

    @Test
    void anUnwritableDirectoryIsRefused() throws IOException {
        Files.createDirectories(datadir).toFile().setReadOnly();
        assumeFalse(Files.isWritable(datadir), "root may write anywhere");
        assertRefused(() -> open(ALL), "is not writable");
    }

    @Test
    void erasingLeavesForeignFilesAndWhatLinksPointTo() throws IOException {
        fill();
        edit("server-002/partition.properties", "g,p", "damaged");
        Path outside = write(root.resolve("outside/precious"));
        Files.createSymbolicLink(datadir.resolve("server-000/engine/link"), outside.getParent());
        List<Path> foreign = List.of(
                write(datadir.resolve("notes.txt")),
                write(datadir.resolve("server-001/notes.txt")),
                write(datadir.resolve("server-009/engine/theirs")));

        DataDirectory.erase(datadir);

        try (Stream<Path> left = Files.walk(datadir)) {
            assertThat(left.filter(Files::isRegularFile)).containsExactlyInAnyOrderElementsOf(foreign);
        }
        assertThat(outside).exists();
        assertRefused(() -> open(List.of(9)), "no manifest");
        try (DataDirectory fresh = DataDirectory.open(datadir, ALL, Map.of("servers", "4"), Map::of)) {
            assertThat(fresh.stored()).isEqualTo(Map.of("servers", "4"));
            assertThat(ALL)
                    .allSatisfy(index -> assertThat(fresh.enginePath(index)).isEmptyDirectory());
        }
    }

    @Test
    void erasingRefusesALinkedPartitionAndALaterFormat() throws IOException {
        fill();
        Path moved = Files.move(datadir.resolve("server-002"), root.resolve("disk2"));
        Files.createSymbolicLink(datadir.resolve("server-002"), moved);
        open(ALL).close();
        assertRefused(() -> DataDirectory.erase(datadir), "symbolic link");
        edit("server-001/partition.properties", "format=1", "format=2");
        assertRefused(() -> DataDirectory.erase(datadir), "later release");
    }

    @Test
    void erasingNothingChangesNothing() throws IOException {
        Map<Path, String> before = describe();
        DataDirectory.erase(datadir);
        DataDirectory.erase(root);
        assertThat(describe()).isEqualTo(before);
    }

    private DataDirectory open(List<Integer> partitions) {
        return DataDirectory.open(datadir, partitions, RACK, () -> Map.of("boundaries", "g,p"));
    }

    private void fill() throws IOException {
        try (DataDirectory opened = open(ALL)) {
            for (int partition : ALL) {
                write(opened.enginePath(partition).resolve("table"));
            }
        }
    }

    private static Path write(Path file) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, "content");
    }

    private void edit(String file, String text, String replacement) throws IOException {
        Files.writeString(
                datadir.resolve(file), Files.readString(datadir.resolve(file)).replace(text, replacement));
    }

    private void assertRefused(Runnable action, String reason) throws IOException {
        Map<Path, String> before = describe();
        assertThatThrownBy(action::run).isInstanceOf(BadInputException.class).hasMessageContaining(reason);
        assertThat(describe()).isEqualTo(before);
    }

    /** Opens no file, since that would release this process's locks. */
    private Map<Path, String> describe() throws IOException {
        Map<Path, String> files = new TreeMap<>();
        try (Stream<Path> tree = Files.walk(root)) {
            for (Path path : tree.toList()) {
                files.put(
                        path,
                        new TreeMap<>(Files.readAttributes(
                                        path, "size,lastModifiedTime,fileKey", LinkOption.NOFOLLOW_LINKS))
                                .toString());
            }
        }
        return files;
    }

    private Process startHolder(int partition) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Holder.class.getName(),
                        datadir.toString(),
                        Integer.toString(partition))
                .start();
    }

    /** Holds one partition until it is killed. */
    static final class Holder {
        public static void main(String[] args) throws IOException {
            try (DataDirectory opened = DataDirectory.open(
                    Path.of(args[0]),
                    List.of(Integer.valueOf(args[1])),
                    RACK,
                    () -> Map.of("boundaries", "chosen by " + args[1]))) {
                System.out.println(opened.stored().get("boundaries"));
                System.in.read();
            } catch (BadInputException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
