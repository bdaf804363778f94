package io.reachbench.harness.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulationSettingsTest {
    @ParameterizedTest
    @CsvSource({"40Gbps, 4e10", "40G, 4e10", "100 Mbit/s, 1e8", "2.5gb/s, 2.5e9", "1Tbps, 1e12", "1000kbit, 1e6"})
    void readsABandwidthAsPeopleWriteIt(String text, double bits) {
        assertThat(read(SimulationSettings.BANDWIDTH, text)).isEqualTo(bits);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sim.bandwidth | 5GB/s | could mean bytes",
                "sim.bandwidth | 40 | such as 40Gbps",
                "sim.bandwidth | 1kbps | from 1Mbps",
                "sim.cost | 0 | from 0.1us",
                "sim.cost | 10 | with a unit",
                "sim.faults | switch | ROLE@START+LENGTH",
                "sim.faults | switch@1s+0 | ROLE@START+LENGTH",
                "sim.faults | switch@1s+2s,switch@2s+1s | killed while it is down"
            })
    void refusesWhatIsUnclear(String name, String text, String cause) {
        Setting<?> setting = SimulationSettings.ALL.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
        assertThatThrownBy(() -> read(setting, text))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(name, cause);
    }

    @Property(seed = "1", tries = 200)
    void faultsComeBackInTheOrderOfTheirStarts(
            @ForAll @Size(max = 6) List<@IntRange(max = 1_000_000) Integer> startMillis, @ForAll boolean spaced) {
        List<Fault> faults = IntStream.range(0, startMillis.size())
                .mapToObj(
                        i -> new Fault("server." + i, Duration.ofMillis(startMillis.get(i)), Duration.ofMillis(1 + i)))
                .toList();
        String text = faults.stream()
                .map(fault -> String.join(
                        spaced ? " " : "",
                        fault.role(),
                        "@",
                        fault.start().toMillis() + "ms",
                        "+",
                        fault.length().toMillis() + "ms"))
                .collect(Collectors.joining(spaced ? " , " : ","));

        assertThat(read(SimulationSettings.FAULTS, text))
                .containsExactlyInAnyOrderElementsOf(faults)
                .isSortedAccordingTo(Comparator.comparing(Fault::start));
    }

    @Property(seed = "1", tries = 500)
    void anyTextIsReadOrRefusedAsBadInput(
            @ForAll
                    @Chars({'s', 'w', '.', '@', '+', ',', ' ', '0', '9', 'u', 'm', 'G', 'b', 'e'})
                    @StringLength(max = 16)
                    String text) {
        for (Setting<?> setting : SimulationSettings.ALL) {
            assertThat(catchThrowable(() -> read(setting, text)))
                    .satisfiesAnyOf(
                            thrown -> assertThat(thrown).isNull(),
                            thrown -> assertThat(thrown).isInstanceOf(BadInputException.class));
        }
    }

    private static <T> T read(Setting<T> setting, String text) {
        return Settings.empty().with(setting.name(), text).get(setting);
    }
}
