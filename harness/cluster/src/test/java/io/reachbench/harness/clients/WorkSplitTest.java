package io.reachbench.harness.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.measure.HitCurve.Point;
import io.reachbench.harness.experiment.Phase;
import io.reachbench.harness.remote.RemoteConfig;
import io.reachbench.harness.remote.RemoteJson;
import io.reachbench.runtime.threads.HostCpuDemand;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class WorkSplitTest {
    private static final Settings RUN =
            Settings.empty().with("recordcount", "100").with("threadcount", "6").with("target", "1500");

    @Test
    void eachClientGetsAThreadUnlessTheUserChose() {
        assertThat(WorkSplit.fit(Settings.empty(), 3).get(DriverSettings.THREADS))
                .isEqualTo(3);
        assertThat(WorkSplit.fit(RUN, 3).get(DriverSettings.THREADS)).isEqualTo(6);
    }

    @ParameterizedTest
    @CsvSource({"threadcount, 4, a multiple of 3", "client.index, 0, number themselves"})
    void aRunThatCannotBeDividedIsRefused(String name, String value, String cause) {
        assertThatThrownBy(() -> WorkSplit.fit(RUN.with(name, value), 3))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @EnumSource(Phase.class)
    void thePartsAddUpToTheRun(Phase phase) {
        List<CoordinatorMessage.Job> jobs = jobs(phase, 100);
        assertThat(jobs).extracting(CoordinatorMessage.Job::operations).containsExactlyInAnyOrder(34L, 33L, 33L);
        assertThat(jobs).extracting(job -> job.properties().get("client.index")).containsExactly("0", "1", "2");
        for (CoordinatorMessage.Job job : jobs) {
            RunPlan plan = RunPlan.from(RemoteConfig.settingsOf(job.properties()), job.extent());
            assertThat(plan.threads()).isEqualTo(2);
            assertThat(plan.target()).isEqualTo(500);
            assertThat(RemoteJson.read(RemoteJson.line(job), CoordinatorMessage.class))
                    .contains(job);
        }
    }

    @Test
    void noClientOfALimitedRunIsLeftWithoutALimit() {
        assertThatThrownBy(() -> jobs(Phase.RUN, 2)).isInstanceOf(BadInputException.class);
        assertThat(jobs(Phase.RUN, 0))
                .extracting(CoordinatorMessage.Job::operations)
                .containsOnly(0L);
    }

    @Test
    void hitCurvesAreMergedAsFarAsAllReach() {
        assertThat(WorkSplit.merge(
                        List.of(List.of(new Point(10, 0.25), new Point(20, 1)), List.of(new Point(10, 0.75)))))
                .containsExactly(new Point(20, 0.5));
        assertThat(WorkSplit.merge(List.of())).isEmpty();
    }

    private static List<CoordinatorMessage.Job> jobs(Phase phase, long operations) {
        RunPlan plan = RunPlan.from(RUN, RunPlan.Extent.from(RUN, operations));
        return IntStream.range(0, 3)
                .mapToObj(i -> WorkSplit.job(
                        new RemoteConfig("lab", Map.of(), ""),
                        RUN,
                        new HostCpuDemand(1, 0, 0, 0),
                        phase,
                        plan,
                        i,
                        3,
                        false))
                .toList();
    }
}
