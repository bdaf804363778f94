package io.reachbench.harness.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowSearchTest {
    @ParameterizedTest
    @CsvSource({"100, 150, 120, 1024", "100, 150, 153, 1024", "100, 150, 160, 4096", "100, 90, 80, 256"})
    void theSmallestWindowThatIsAsFastAsAnyWins(double at256, double at1024, double at4096, int window) {
        assertThat(WindowSearch.fastest(new TreeMap<>(Map.of(256, at256, 1024, at1024, 4096, at4096)))
                        .map(WindowSearch.Choice::window))
                .contains(window);
    }
}
