package io.reachbench.client.rack;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarmupSnapshotsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"2000 | [250, 500, 750, 1000]", "400 | []", "0 | []"})
    void theyEndHalfWayThroughTheWarmup(long warmupMillis, String expected) {
        WarmupSnapshots snapshots = new WarmupSnapshots(Duration.ofMillis(warmupMillis));
        assertThat(LongStream.iterate(0, millis -> millis < 5000, millis -> millis + 50)
                        .filter(millis -> snapshots.isDue(7 + millis * 1_000_000))
                        .boxed()
                        .toList())
                .hasToString(expected);
    }
}
