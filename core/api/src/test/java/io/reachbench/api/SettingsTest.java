package io.reachbench.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final Setting<Long> COUNT = Setting.count("n", 7, 0, Long.MAX_VALUE, "");
    private static final Setting<Duration> TIME = Setting.duration("n", "5s", "0", "1h", "");
    private static final Setting<Long> SIZE = Setting.size("n", "1MB", "0", "1TB", "");
    private static final Setting<Double> SHARE = Setting.decimal("n", 0.5, 0, 1, "");

    private static <T> T read(Setting<T> setting, String text) {
        return Settings.empty().with("n", text, "file:3").get(setting);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1000000", " 1000000 ", "1e6", "1E+6", "1_000_000", "1000000.0", "+1000000"})
    void readsAMillionHoweverItIsWritten(String text) {
        assertThat(read(COUNT, text)).isEqualTo(1_000_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "1.5", "1e99", "ten", "0x10", "1__0", "NaN"})
    void namesTheOriginTheValueAndTheRange(String text) {
        assertThatThrownBy(() -> read(COUNT, text))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("file:3: n=" + text + ": expected a whole number of at least 0");
    }

    @Test
    void refusesToGuessWhatACommaMeans() {
        assertThatThrownBy(() -> read(COUNT, "1,000")).hasMessageContaining("comma");
        assertThatThrownBy(() -> read(SHARE, "0,5")).hasMessageContaining("comma");
        assertThatThrownBy(() -> read(TIME, "0,5s")).hasMessageContaining("comma");
    }

    @Test
    void readsUnits() {
        assertThat(read(TIME, "1.5ms")).isEqualTo(Duration.ofNanos(1_500_000));
        assertThat(read(TIME, "0")).isZero();
        assertThat(read(SIZE, "64 MiB")).isEqualTo(64L << 20);
        assertThat(read(SIZE, "4096")).isEqualTo(4096);
        assertThatThrownBy(() -> read(TIME, "5")).hasMessageContaining("with a unit");
    }

    @Test
    void readsWordsInAnyCase() {
        assertThat(read(Setting.flag("n", "off", ""), "TRUE")).isTrue();
        assertThat(read(Setting.choice("n", Status.OK, ""), "Error")).isEqualTo(Status.ERROR);
    }

    @Test
    void anOptionalSettingIsEmptyUntilGiven() {
        assertThat(Settings.empty().get(COUNT.optional())).isEmpty();
        assertThat(read(COUNT.optional(), "3")).contains(3L);
    }

    @Test
    void aFamilyLeavesOutItsDeclaredMembers() {
        Settings settings = Settings.empty().with("db.a", "1").with("db.b", "2").with("other", "3");
        assertThat(settings.members(Setting.family("db.", ""), List.of(Setting.text("db.b", "", ""))))
                .isEqualTo(Map.of("a", "1"));
    }

    @Test
    void marksOnlyTheUnsafeValue() {
        Setting<Boolean> filter = Setting.flag("n", "on", "").unsafeWhen(false);
        assertThat(Settings.empty().isUnsafe(filter)).isFalse();
        assertThat(Settings.empty().with("n", "off").isUnsafe(filter)).isTrue();
    }

    @Property(seed = "1")
    void everyCountSurvivesBeingWritten(@ForAll @LongRange(min = 0) long value) {
        assertThat(read(COUNT, Long.toString(value))).isEqualTo(value);
    }

    @Property(seed = "2")
    void anyTextIsReadOrRefusedByName(
            @ForAll @StringLength(max = 8) @Chars({'0', '1', '9', '.', ',', '_', 'e', '-', 'm', 's', 'k', ' '})
                    String text) {
        for (Setting<?> setting : List.of(COUNT, TIME, SIZE, SHARE)) {
            try {
                assertThat(read(setting, text)).isNotNull();
            } catch (BadInputException e) {
                assertThat(e).hasMessageStartingWith("file:3: n=");
            }
        }
    }
}
