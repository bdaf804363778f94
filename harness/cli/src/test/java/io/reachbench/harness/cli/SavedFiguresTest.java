package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SavedFiguresTest {
    @TempDir
    Path folder;

    @Test
    void figuresReplaceNothingThatIsNotKept() throws IOException {
        Path results = folder.resolve("results");
        Path paper = folder.resolve("paper");
        ycsb("run null -p operationcount=100 --out {}", results).exits(0);
        ycsb("report {} --figures {}", results, paper).exits(0);
        Map<String, String> first = SavedFiles.contents(paper);
        assertThat(first)
                .containsKeys(
                        "throughput-uncapped.pdf", "throughput-uncapped.svg", "all-figures.tex", "all-figures.md");

        ycsb("report {} --figures {}", results, paper).exits(0);
        assertThat(SavedFiles.contents(paper))
                .as("the same results give the same files")
                .isEqualTo(first);

        ycsb("run null -p operationcount=200 --out {}", results).exits(0);
        ycsb("report {} --figures {}", results, paper).exits(0);
        assertThat(SavedFiles.contents(paper.resolve("earlier"))).containsValue(first.get("all-figures.tex"));

        Files.writeString(paper.resolve("throughput-uncapped.pdf"), "mine");
        Map<String, String> before = SavedFiles.contents(paper);
        assertThat(ycsb("report {} --figures {}", results, paper).exits(2).err())
                .contains("throughput-uncapped.pdf is not a result");
        assertThat(SavedFiles.contents(paper)).isEqualTo(before);
    }

    @Test
    void anAnalysisHasFiguresToo() throws IOException {
        ycsb("analyze -P workloads/workloada -p operationcount=5000 --out {}", folder)
                .exits(0);
        ycsb("report {} --figures {}", folder, folder.resolve("paper")).exits(0);
        assertThat(SavedFiles.contents(folder.resolve("paper")))
                .containsKeys("hit-ratio-against-slots.pdf", "the-requests.tex");

        Files.writeString(folder.resolve("analysis.json"), "{}");
        assertThat(ycsb("report {} --figures {}", folder, folder.resolve("paper"))
                        .exits(2)
                        .err())
                .contains("analysis.json is damaged");
    }
}
