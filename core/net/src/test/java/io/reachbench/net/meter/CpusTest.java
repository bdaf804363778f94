package io.reachbench.net.meter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.net.udp.LoopThread;
import io.reachbench.net.udp.UdpOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.UniqueElements;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CpusTest {
    private static final Setting<Optional<List<Integer>>> CORES = Cpus.setting("server.cores", "");

    @Property(seed = "1", tries = 200)
    void aListSurvivesBeingWrittenAndRead(
            @ForAll @Size(min = 1, max = 10) @UniqueElements List<@IntRange(max = 15) Integer> cpus) {
        assertThat(Cpus.parse(Cpus.text(cpus))).isEqualTo(cpus);
    }

    @Test
    void rangesAreExpandedAndRepeatsDropped() {
        assertThat(Cpus.parse("8, 2-5,4-6")).containsExactly(8, 2, 3, 4, 5, 6);
        assertThat(Cpus.text(List.of(2, 3, 4, 5, 8))).isEqualTo("2-5,8");
        assertThat(Settings.empty().get(CORES)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "0,", "-1", "1-0", "0-", "0-99999999999", "9999"})
    void aWrongOrForbiddenListIsRefusedByName(String text) {
        assertThatThrownBy(() -> Settings.empty().with("server.cores", text).get(CORES))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("server.cores=" + text + ": expected a list of CPUs");
    }

    @Test
    void nothingIsPinnedWithNioOrWhenSwitchedOff() {
        UdpOptions nio = UdpOptions.from(Settings.empty().with("transport", "nio"));
        assertThat(nio.describe()).isEqualTo("NIO");
        assertThat(nio.pin()).isFalse();
        assertThat(UdpOptions.from(Settings.empty().with("pin", "off")).pin()).isFalse();
    }

    @Test
    void theKernelSeesThePinsAndAnUnpinnedLoopDoesNotInheritOne() {
        UdpOptions options = UdpOptions.from(Settings.empty());
        assumeTrue(options.pin() && Cpus.allowed().size() > 1, "needs pinning and two CPUs");
        List<Integer> first = Cpus.allowed().subList(0, 1);
        List<Integer> second = Cpus.allowed().subList(1, 2);
        try (LoopThread pinned = LoopThread.start("cpus-pinned", options, second.get(0), failure -> {});
                LoopThread free = pinned.call(loop -> LoopThread.start("cpus-free", options, -1, failure -> {}))) {
            assertThat(maskOf(pinned)).isEqualTo(second);
            assertThat(maskOf(free)).isEqualTo(Cpus.allowed());

            assertThat(Cpus.pinThreadsNamed("cpus-f", first)).isEqualTo(1);
            assertThat(maskOf(free)).isEqualTo(first);
            assertThat(maskOf(pinned)).isEqualTo(second);
        }
    }

    private static List<Integer> maskOf(LoopThread thread) {
        return thread.call(loop -> {
            try {
                String status = Files.readString(Path.of("/proc/thread-self/status"));
                return Cpus.parse(status.replaceFirst("(?s).*Cpus_allowed_list:\\s*(\\S+).*", "$1"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
