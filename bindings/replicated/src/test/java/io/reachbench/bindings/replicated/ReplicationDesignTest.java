package io.reachbench.bindings.replicated;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Settings;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicationDesignTest {
    @ParameterizedTest
    @ValueSource(ints = {-1, 0, 1, 2})
    void sixGroupsFallEvenlyOnTheReplicasThatAreUp(int down) {
        ReplicationDesign design = new Morphling().design(Settings.empty());

        Map<Integer, Long> led = IntStream.range(0, design.groups())
                .mapToObj(group -> design.succession(group).stream()
                        .filter(replica -> replica != down)
                        .findFirst()
                        .orElseThrow())
                .collect(Collectors.groupingBy(replica -> replica, Collectors.counting()));

        assertThat(led.values()).containsOnly(down < 0 ? 2L : 3L);
    }
}
