package io.reachbench.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFilesTest {
    private static final byte[] NEW = {'n', 'e', 'w'};

    @TempDir
    Path directory;

    @Test
    void replacesTheFileAndDoesNotWriteThroughALinkAtItsDraft() throws IOException {
        Path file = Files.writeString(directory.resolve("file"), "the old content");
        Path other = Files.writeString(directory.resolve("other"), "kept");
        Files.createSymbolicLink(AtomicFiles.draftOf(file), other);
        AtomicFiles.replace(file, NEW);
        assertThat(file).hasContent("new");
        assertThat(other).hasContent("kept");
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("file", "other");
    }

    @Test
    void aPrivateFileIsItsOwnersAlone() throws IOException {
        Path file = Files.writeString(directory.resolve("file"), "old");
        AtomicFiles.replacePrivate(file, NEW);
        assertThat(file).hasContent("new");
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void aFailureLeavesNoDraft() throws IOException {
        Path inTheWay = Files.createDirectory(directory.resolve("file"));
        assertThatThrownBy(() -> AtomicFiles.replace(inTheWay, NEW)).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> AtomicFiles.replacePrivate(inTheWay, NEW)).isInstanceOf(IOException.class);
        assertThat(directory.toFile().list()).containsExactly("file");
    }

    @Test
    void anInterruptedThreadStillWritesAndStaysInterrupted() throws IOException {
        Thread.currentThread().interrupt();
        try {
            AtomicFiles.replace(directory.resolve("file"), NEW);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(directory.resolve("file")).hasContent("new");
    }
}
