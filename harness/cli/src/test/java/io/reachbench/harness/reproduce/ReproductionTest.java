package io.reachbench.harness.reproduce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.Progress;
import io.reachbench.harness.cli.Cli;
import io.reachbench.harness.cli.SavedFiles;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.experiment.InProcessRuntime;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.output.OutputFolder;
import io.reachbench.text.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ReproductionTest {
    /** Slow servers, so that a virtual second is few operations. */
    private static final Settings TINY = Settings.empty()
            .with("recordcount", "20000")
            .with("operationcount", "3000")
            .with("cache.size", "500")
            .with("sim.replay", "1000")
            .with("sim.packet", "500us")
            .with("engine", "memory");

    private final List<String> steps = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void tooLittleDiskIsRefusedBeforeAnyRun() {
        assertThatThrownBy(() -> reproduce(Long.MAX_VALUE, ""))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("GB free");
        assertThat(steps).isEmpty();
    }

    @Test
    void aUsersFileIsNotReplaced() throws IOException {
        Files.writeString(folder.resolve("report.html"), "mine");

        assertThatThrownBy(() -> reproduce(0, ""))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("report.html");
    }

    @Test
    void onlyTheOnePaperIsKnown() {
        assertThat(Cli.ycsb("reproduce netcache").exits(2).err()).contains("The only one is farreach");
    }

    @Tag("slow")
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    @Test
    void itResumesAndGivesEveryCellThatWeHaveAFigureFor() throws IOException {
        assertThat(reproduce(0, "Experiment 4 ").complete()).isFalse();
        String calibration = Files.readString(folder.resolve("workload-a/results.json"));

        ReproductionFile file = reproduce(0, "");

        assertThat(file.complete()).isTrue();
        assertThat(folder.resolve("workload-a/results.json")).hasContent(calibration);
        assertThat(SavedFiles.results(folder.resolve("latency")).at("/runs/0/simulation/replay"))
                .as("the servers that set the loads")
                .isEqualTo(SavedFiles.results(folder.resolve("workload-a")).at("/runs/0/simulation/replay"));
        assertThat(file.omitted())
                .allMatch(cell ->
                        cell.file().equals("exp_recovery.md") || cell.table().startsWith("Bandwidth"));
        assertThat(file.summary().cells()).isEqualTo(48);
        assertThat(file.scalingNotes()).hasSize(12);
        JsonNode cells = new ObjectMapper()
                .readTree(folder.resolve("reproduction.json").toFile())
                .get("cells");
        assertThat(cells)
                .filteredOn(cell -> cell.get("row").asText().equals("NoCache")
                        && cell.get("column").asText().equals("YCSB A")
                        && cell.get("table").asText().equals("Throughput (MOPS)"))
                .singleElement()
                .satisfies(cell -> assertThat(cell.get("ours").asDouble())
                        .isCloseTo(cell.get("paper").asDouble(), within(1e-9)));
        assertThat(folder.resolve("report.html")).content().contains("exp_recovery.md");

        Path figures = folder.resolve("figures");
        Cli.ycsb("report {} --figures {}", folder, figures).exits(0);
        assertThat(figures.resolve("latency-against-load-median-latency.svg"))
                .content()
                .contains("Median latency (ms)");
        assertThat(figures.resolve("captions.md"))
                .content()
                .contains("adslabcuhk/distreach", "Throughput is multiplied by");
    }

    /** @param stopAt a step that starts so is where the user interrupts, unless it is empty */
    private ReproductionFile reproduce(long diskBytes, String stopAt) {
        RunObserver observer = new RunObserver() {
            private volatile boolean stopped;

            @Override
            public void step(String what) {
                steps.add(what);
                stopped = stopped || (!stopAt.isEmpty() && what.startsWith(stopAt));
            }

            @Override
            public void progress(Progress progress) {}

            @Override
            public void warn(String sentence) {}

            @Override
            public boolean stopRequested() {
                return stopped;
            }
        };
        try (OutputFolder out = OutputFolder.open(folder, note -> {})) {
            return new Reproduction(
                            new ReproductionSize("tiny", TINY, 20, diskBytes),
                            out,
                            Catalog.installed(),
                            new InProcessRuntime(binding -> false, () -> false),
                            (own, results) -> own.save(results, new Secrets(), List.of(), false, List.of()),
                            observer)
                    .run();
        }
    }
}
