package io.reachbench.client.measure;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.measure.HitCurve.Point;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.Transaction;
import io.reachbench.client.workload.Workload;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class HitCurveTest {
    private final Workload workload = new CoreWorkload(Settings.empty()).runPhase();

    @Test
    void countsAnsweredRequestsInTheIntervalInWhichTheyBegan() {
        HitCurve curve = new HitCurve(4);
        play(curve, "hmmm" + "hh-m" + "----" + "h");
        assertThat(curve.points()).containsExactly(new Point(4, 0.25), new Point(8, 2.0 / 3), new Point(13, 1));
    }

    @Test
    void saysWhenItHasRunOutOfRoom() {
        HitCurve curve = new HitCurve(1);
        play(curve, "h".repeat(HitCurve.MAX_POINTS));
        assertThat(curve.isCutShort()).isFalse();
        play(curve, "m");
        assertThat(curve.isCutShort()).isTrue();
        assertThat(curve.points()).hasSize(HitCurve.MAX_POINTS);
    }

    @Test
    void leavesTheWorkloadAloneWhenOff() {
        assertThat(new HitCurve(0).watch(workload)).isSameAs(workload);
    }

    /** One operation for each letter: a hit, a miss, or a dash for no answer. */
    private void play(HitCurve curve, String outcomes) {
        Operation operation = new Operation(ended -> {});
        Transaction transaction =
                curve.watch(workload).join(new SplittableRandom(1)).apply(operation);
        outcomes.chars().forEach(outcome -> {
            transaction.begin();
            if (outcome == 'h') {
                operation.markCacheHit();
            }
            operation.complete(outcome == '-' ? Status.TIMEOUT : Status.OK);
            transaction.advance(transaction.verdict());
        });
    }
}
