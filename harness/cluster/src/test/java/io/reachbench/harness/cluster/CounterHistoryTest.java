package io.reachbench.harness.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.reachbench.runtime.cluster.StatusClient.Answer;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CounterHistoryTest {
    @ParameterizedTest(name = "process {0}")
    @ValueSource(longs = {7, 8})
    void afterARestartTotalsGoOnAndGaugesAreThoseOfTheNewLife(long pid) {
        CounterHistory history = new CounterHistory(answer(7, 10, 900));
        assertThat(history.add(answer(7, 50, 1000))).isFalse();

        assertThat(history.add(answer(pid, 3, 1010))).isTrue();

        assertThat(history.counters())
                .containsOnly(
                        entry("datagramsIn", 53L), entry("engineDiskBytes", 1010L), entry("engineMemoryBytes", 1010L));
    }

    private static Answer answer(long pid, long datagrams, long bytes) {
        return new Answer(
                "server",
                0,
                0,
                pid,
                0,
                "",
                Map.of("datagramsIn", datagrams, "engineDiskBytes", bytes, "engineMemoryBytes", bytes));
    }
}
