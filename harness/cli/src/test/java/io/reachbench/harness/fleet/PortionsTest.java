package io.reachbench.harness.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.Plan;
import io.reachbench.client.measure.HitCurve.Point;
import io.reachbench.harness.experiment.Phase;
import io.reachbench.harness.remote.Briefing;
import io.reachbench.harness.remote.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PortionsTest {
    private static final Settings RUN =
            Settings.empty().with("recordcount", "100").with("threadcount", "6").with("target", "1500");

    @Test
    void eachClientGetsAThreadUnlessTheUserChose() {
        assertThat(Portions.fit(Settings.empty(), 3).get(DriverSettings.THREADS))
                .isEqualTo(3);
        assertThat(Portions.fit(RUN, 3).get(DriverSettings.THREADS)).isEqualTo(6);
    }

    @ParameterizedTest
    @CsvSource({"threadcount, 4, a multiple of 3", "client.index, 0, number themselves"})
    void aRunThatCannotBeDividedIsRefused(String name, String value, String cause) {
        assertThatThrownBy(() -> Portions.fit(RUN.with(name, value), 3))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @EnumSource(Phase.class)
    void thePartsAddUpToTheRun(Phase phase) {
        List<Order.Job> jobs = jobs(phase, 100);
        assertThat(jobs).extracting(Order.Job::operations).containsExactlyInAnyOrder(34L, 33L, 33L);
        assertThat(jobs).extracting(job -> job.properties().get("client.index")).containsExactly("0", "1", "2");
        for (Order.Job job : jobs) {
            Plan plan = Plan.from(Briefing.settingsOf(job.properties()), job.extent());
            assertThat(plan.threads()).isEqualTo(2);
            assertThat(plan.target()).isEqualTo(500);
            assertThat(Json.read(Json.line(job), Order.class)).contains(job);
        }
    }

    @Test
    void noClientOfALimitedRunIsLeftWithoutALimit() {
        assertThatThrownBy(() -> jobs(Phase.RUN, 2)).isInstanceOf(BadInputException.class);
        assertThat(jobs(Phase.RUN, 0)).extracting(Order.Job::operations).containsOnly(0L);
    }

    @Test
    void hitCurvesAreMergedAsFarAsAllReach() {
        assertThat(Portions.merge(
                        List.of(List.of(new Point(10, 0.25), new Point(20, 1)), List.of(new Point(10, 0.75)))))
                .containsExactly(new Point(20, 0.5));
        assertThat(Portions.merge(List.of())).isEmpty();
    }

    private static List<Order.Job> jobs(Phase phase, long operations) {
        Plan plan = Plan.from(RUN, Plan.Extent.from(RUN, operations));
        return IntStream.range(0, 3)
                .mapToObj(i -> Portions.job(new Briefing("lab", Map.of(), ""), RUN, phase, plan, i, 3, false))
                .toList();
    }
}
