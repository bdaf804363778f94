package io.reachbench.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoriesTest {
    @Test
    void deletingATreeRemovesLinksButNotWhatTheyPointTo(@TempDir Path top) throws IOException {
        Path outside = Files.createDirectory(top.resolve("outside"));
        Path kept = Files.writeString(outside.resolve("kept"), "kept");
        Path inner = Files.createDirectories(top.resolve("tree/inner"));
        Files.writeString(inner.resolve("file"), "");
        Files.createSymbolicLink(inner.resolve("toDirectory"), outside);
        Files.createSymbolicLink(inner.resolve("toFile"), kept);
        Files.createSymbolicLink(inner.resolve("dangling"), top.resolve("missing"));
        Files.createSymbolicLink(top.resolve("link"), outside);
        Files.createSymbolicLink(top.resolve("dangling"), top.resolve("missing"));
        for (String name : List.of("tree", "link", "dangling", "missing")) {
            Directories.deleteTree(top.resolve(name));
        }
        assertThat(top.toFile().list()).containsExactly("outside");
        assertThat(kept).hasContent("kept");
    }
}
