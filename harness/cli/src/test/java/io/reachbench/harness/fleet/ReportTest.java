package io.reachbench.harness.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Status;
import io.reachbench.client.measure.CounterSample;
import io.reachbench.client.measure.Reading;
import io.reachbench.client.measure.Series;
import io.reachbench.client.measure.Tally;
import io.reachbench.harness.remote.Json;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ReportTest {
    @Property(seed = "1", tries = 25)
    void talliesThatHaveTravelledAddUpAsTheyWouldHaveAtHome(@ForAll long seed) {
        Random random = new Random(seed);
        Tally direct = new Tally();
        Tally travelled = new Tally();
        Reading reading = new Reading(1, 2, new CounterSample(List.of(), List.of()));
        for (int client = 0; client < 3; client++) {
            Tally tally = madeUp(random);
            String line = Json.line(new Report.Second(reading, tally.pack(), 0, 0, 0));
            Report.Second heard = (Report.Second) Json.read(line, Report.class).orElseThrow();
            assertThat(heard.reading()).isEqualTo(reading);
            travelled.add(heard.tally().unpack());
            direct.add(tally);
        }
        for (Series series : Series.ALL) {
            assertThat(travelled.count(series)).isEqualTo(direct.count(series));
            if (direct.count(series) > 0) {
                assertThat(travelled.micros(series::equals)).isEqualTo(direct.micros(series::equals));
            }
        }
        assertThat(figures(travelled)).isEqualTo(figures(direct));
    }

    private static List<Object> figures(Tally tally) {
        return List.of(
                tally.causes(),
                tally.answeredInPeriod(),
                tally.requestsInPeriod(),
                tally.hitsInPeriod(),
                tally.unsent(),
                tally.maxLagNanos());
    }

    private static Tally madeUp(Random random) {
        Tally tally = new Tally();
        for (int left = random.nextInt(12); left > 0; left--) {
            Series series = Series.ALL.get(random.nextInt(Series.ALL.size()));
            tally.record(
                    series.timing(), series.action(), series.status(), 0, random.nextLong(1L << random.nextInt(40)));
            tally.countAnsweredOperation();
            tally.countAnsweredRequest(random.nextBoolean());
            tally.countFailure(Status.ERROR, "cause " + random.nextInt(8));
            tally.countUnsent(random.nextInt(3));
            tally.noteLag(random.nextInt(1000));
        }
        return tally;
    }
}
