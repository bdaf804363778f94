package io.reachbench.harness.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Status;
import io.reachbench.client.measure.IntervalReading;
import io.reachbench.client.measure.LatencyKey;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.harness.remote.RemoteJson;
import io.reachbench.metrics.CounterSample;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ClientMessageTest {
    @Property(seed = "1", tries = 25)
    void talliesThatHaveTravelledAddUpAsTheyWouldHaveAtHome(@ForAll long seed) {
        Random random = new Random(seed);
        OutcomeTally direct = new OutcomeTally();
        OutcomeTally travelled = new OutcomeTally();
        IntervalReading reading = new IntervalReading(1, 2, new CounterSample(List.of(), List.of()));
        for (int client = 0; client < 3; client++) {
            OutcomeTally tally = madeUp(random);
            String line = RemoteJson.line(new ClientMessage.Second(reading, tally.pack(), 0, 0, 0));
            ClientMessage.Second heard = (ClientMessage.Second)
                    RemoteJson.read(line, ClientMessage.class).orElseThrow();
            assertThat(heard.reading()).isEqualTo(reading);
            travelled.add(heard.tally().unpack());
            direct.add(tally);
        }
        for (LatencyKey series : LatencyKey.ALL) {
            assertThat(travelled.count(series)).isEqualTo(direct.count(series));
            if (direct.count(series) > 0) {
                assertThat(travelled.micros(series::equals)).isEqualTo(direct.micros(series::equals));
            }
        }
        assertThat(figures(travelled)).isEqualTo(figures(direct));
    }

    private static List<Object> figures(OutcomeTally tally) {
        return List.of(
                tally.causes(),
                tally.answeredInPeriod(),
                tally.requestsInPeriod(),
                tally.hitsInPeriod(),
                tally.unsent(),
                tally.maxLagNanos());
    }

    private static OutcomeTally madeUp(Random random) {
        OutcomeTally tally = new OutcomeTally();
        for (int left = random.nextInt(12); left > 0; left--) {
            LatencyKey series = LatencyKey.ALL.get(random.nextInt(LatencyKey.ALL.size()));
            tally.record(series.index(), random.nextLong(1L << random.nextInt(40)));
            tally.countAnsweredOperation();
            tally.countAnsweredRequest(random.nextBoolean());
            tally.countFailure(Status.ERROR, "cause " + random.nextInt(8));
            tally.countUnsent(random.nextInt(3));
            tally.noteLag(random.nextInt(1000));
        }
        return tally;
    }
}
