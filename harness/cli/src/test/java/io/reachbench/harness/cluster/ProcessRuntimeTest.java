package io.reachbench.harness.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Settings;
import io.reachbench.client.driver.Progress;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.experiment.InitialLoad;
import io.reachbench.harness.experiment.Phase;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.sweep.Rotation;
import io.reachbench.server.ServerSettings;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Nothing here starts a role. */
class ProcessRuntimeTest {
    private record Nobody() implements RunObserver {
        @Override
        public void step(String what) {}

        @Override
        public void progress(Progress progress) {}

        @Override
        public void warn(String sentence) {}

        @Override
        public boolean stopRequested() {
            return false;
        }
    }

    @Test
    void aRunsLoadAndSurveyUseItsData() {
        Catalog catalog = Catalog.installed();

        Settings given = Settings.empty()
                .with("recordcount", "100")
                .with("place.servers", "a")
                .with("datadir", "/disk");
        Trial placed = Trial.of(
                        ProcessRuntime.here(catalog, new Nobody()), catalog.binding("farreach"), given, Phase.RUN)
                .with(ServerSettings.DATADIR, "/scratch");
        for (Trial derived : List.of(InitialLoad.before(placed), Rotation.survey(placed))) {
            assertThat(derived.settings().asMap())
                    .containsEntry("datadir", "/scratch")
                    .containsEntry("host.a.datadir", "/disk");
        }
    }
}
