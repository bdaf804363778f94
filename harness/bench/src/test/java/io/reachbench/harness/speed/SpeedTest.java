package io.reachbench.harness.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

class SpeedTest {
    private static final String STOCK = """
            2026-01-01 23:59:58:000 0 sec: 0 operations; est completion in 0 second
            2026-01-01 23:59:59:000 1 sec: 10 operations; 10 current ops/sec;
            2026-01-02 00:00:00:000 2 sec: 110 operations; 100 current ops/sec;
            2026-01-02 00:00:01:500 3 sec: 260 operations; 100 current ops/sec;
            2026-01-02 00:00:09:000 11 sec: 261 operations; 0.1 current ops/sec;
            [READ], Return=OK, 261
            """;

    @Test
    void stockIsMeasuredBetweenItsWarmupAndItsCleanup() {
        assertThat(Throughputs.ofStatusLines(STOCK, new MeasuredPeriod(1, 2))).isEqualTo(100);
    }

    @Test
    void aSideThatFailedOperationsOrDidNothingHasNoThroughput() {
        assertThatThrownBy(() ->
                        Throughputs.ofStatusLines(STOCK + "[UPDATE], Return=ERROR, 3\n", new MeasuredPeriod(1, 2)))
                .hasMessageContaining("Return=ERROR");
        assertThatThrownBy(() -> Throughputs.overall(Throughputs.OVERALL + "0.0\nit broke"))
                .hasMessageContaining("it broke");
    }

    @Test
    void theSidesTakeTurnsAndTheRatioIsTheMedianOfThePairs() {
        StringBuilder order = new StringBuilder();
        Iterator<Double> ours = List.of(10.0, 40.0, 90.0).iterator();
        Iterator<Double> beside = List.of(1.0, 20.0, 10.0).iterator();
        SpeedComparison.Sides sides = new SpeedComparison.Sides(
                new SpeedComparison.Side("", () -> {
                    order.append('o');
                    return ours.next();
                }),
                new SpeedComparison.Side("", () -> {
                    order.append('b');
                    return beside.next();
                }));

        SpeedResult result =
                new SpeedResult(SpeedComparison.CLUSTER, "", "", "", SpeedResult.interleave(sides, 3, step -> {}));

        assertThat(order).hasToString("obboob");
        assertThat(result.median(SpeedResult.Pair::ratio)).isEqualTo(9);
        assertThat(result.met()).isTrue();
    }
}
