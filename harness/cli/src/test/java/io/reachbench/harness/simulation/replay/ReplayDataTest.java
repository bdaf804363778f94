package io.reachbench.harness.simulation.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.reachbench.api.EngineProvider;
import io.reachbench.api.Settings;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.simulation.RackModel;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.server.engine.Engines;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ReplayDataTest {
    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "GNU dd drops the file's pages")
    void aReplayStartsWithItsTablesInThePageCache(@TempDir Path folder) throws Exception {
        Settings settings = Settings.empty().with("servers", "1").with("recordcount", "3000");
        RackModel model = new RackModel(
                TopologyBinding.of(Catalog.installed().binding("direct")).orElseThrow(), settings, true);
        ReplayData data = new ReplayData(folder.resolve("loaded"), step -> {}, () -> false);
        try (EngineProvider.Factory engines = Engines.named(settings).configure(settings, 1)) {
            data.open(model, 0, engines, folder.resolve("first")).engine().close();
            Path table;
            try (Stream<Path> files = Files.walk(folder.resolve("loaded"))) {
                table = files.filter(file -> file.toString().endsWith(".sst"))
                        .findFirst()
                        .orElseThrow();
            }
            new ProcessBuilder("dd", "if=" + table, "iflag=nocache", "count=0")
                    .start()
                    .waitFor();
            assumeFalse(isCached(table), "this file system keeps its files in memory");

            data.open(model, 0, engines, folder.resolve("second")).engine().close();

            assertThat(isCached(table)).isTrue();
        }
    }

    private static boolean isCached(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size()).isLoaded();
        }
    }
}
