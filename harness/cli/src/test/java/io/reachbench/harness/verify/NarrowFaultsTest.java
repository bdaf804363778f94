package io.reachbench.harness.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Settings;
import io.reachbench.bindings.rack.ProgramLibrary;
import io.reachbench.harness.config.Catalog;
import io.reachbench.runtime.TopologyBinding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that go wrong only at some size, number or count. No property is set but the program. */
@Tag("slow")
class NarrowFaultsTest {
    private static final String STORE = "if (store && hdr.value.isValid()) {";

    /** From just after a long schedule to just before the next. Any default run has this many short ones. */
    private static final Seeds SHORT = new Seeds(4001, Verification.ROUND / 2 - 1);

    private static final Seeds WIDE = new Seeds(6000, 1);
    private static final Seeds DEEP = new Seeds(7000, 1);

    record Seeds(long first, int count) {}

    /** {@code edits} are pairs of an original and its replacement. {@code seeds} are the kind that is there to find it. */
    record Fault(String name, Seeds seeds, String file, List<String> edits) {
        Fault(String name, Seeds seeds, String file, String... edits) {
            this(name, seeds, file, List.of(edits));
        }

        @Override
        public String toString() {
            return name;
        }
    }

    @TempDir
    Path directory;

    static List<Fault> faults() {
        return List.of(
                notStored("absorbed values of 64 bytes or more", SHORT, "hdr.kv.value_length >= 64"),
                notStored("values of 1 byte", SHORT, "hdr.kv.value_length == 1"),
                notStored("values of a key of 250 bytes", SHORT, "hdr.kv.key_length == 250"),
                notStored("values in slots beyond 16 bits", SHORT, "pass.slot > 0xffff"),
                notStored("values in epoch 1,000", SHORT, "hdr.kv.epoch == 1000"),
                notStored("values after cut 65,536", SHORT, "pass.cut > 65536"),
                notStored(
                        "values of 77 bytes with keys of 200",
                        WIDE,
                        "hdr.kv.value_length == 77 && hdr.kv.key_length == 200"),
                notStored("values from lane 54,321", WIDE, "hdr.kv.lane == 54321"),
                new Fault(
                        "generations are cut to 24 bits",
                        SHORT,
                        "slots.p4",
                        "register<bit<40>>(SLOTS) lives;",
                        "register<bit<32>>(SLOTS) lives;",
                        "lives.read(life, pass.slot);",
                        "bit<32> low; lives.read(low, pass.slot); life = (bit<40>) low;",
                        "lives.write(pass.slot, next);",
                        "lives.write(pass.slot, next[31:0]);"),
                new Fault(
                        "slot 9,001 keeps no shadow of its value",
                        WIDE,
                        "slots.p4",
                        "shadow_values.write(pass.slot, value);",
                        "if (pass.slot != 9001) { shadow_values.write(pass.slot, value); }"),
                new Fault(
                        "clients keep no absorbed write to slot 4,242",
                        WIDE,
                        "slots.p4",
                        "acknowledge.apply(hdr);",
                        "acknowledge.apply(hdr); hdr.kv.dirty = (bit<1>) (pass.slot != 4242);"),
                new Fault(
                        "the count of writes wraps at 16 bits",
                        DEEP,
                        "stamp.p4",
                        "count = count + 2;",
                        "count = (count + 2) & 0x1ffff;"),
                new Fault(
                        "a slot's thousandth absorbed write is not stored",
                        DEEP,
                        "slots.p4",
                        "Carry() carry;",
                        "register<bit<32>>(SLOTS) absorbed; Carry() carry;",
                        STORE,
                        """
                        bit<32> before;
                        absorbed.read(before, pass.slot);
                        if (absorb) { absorbed.write(pass.slot, before + 1); }
                        if (store && hdr.value.isValid() && !(absorb && before == 999)) {"""));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void isCaught(Fault fault) throws IOException {
        Verification.Result result = verify(edited(fault.file(), fault.edits()), fault.seeds());

        assertThat(result.failure())
                .hasValueSatisfying(failure -> assertThat(failure.report()).contains("<-- impossible"));
    }

    @Test
    void aLaneThatIsNeverAnsweredIsCaught() throws IOException {
        Settings deaf = edited("gate.p4", List.of("hdr.kv.lane < LANES", "hdr.kv.lane < LANES - 1"));

        assertThat(verify(deaf, WIDE).failure())
                .hasValueSatisfying(failure -> assertThat(failure.report()).contains("No progress", "UNKNOWN"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"farreach", "direct"})
    void theLongSchedulesPass(String binding) {
        for (Seeds seeds : List.of(WIDE, DEEP)) {
            Verification.Result result = verify(binding, Settings.empty(), seeds);

            assertThat(result.failure()).isEmpty();
            assertThat(result.coverage().longSchedules()).isOne();
        }
    }

    @Test
    void aLongScheduleDoesNotBlameTheProgramForTheUsersDeadlines() {
        Verification.Result result = verify(Settings.empty().with("timeout", "100us"), DEEP);

        assertThat(result.failure()).isEmpty();
        assertThat(result.coverage().cutShort()).isOne();
    }

    @Test
    void aFixedSizeIsTheOnlyOne() throws IOException {
        Settings broken = edited(
                "slots.p4", notStored("", SHORT, "hdr.kv.value_length >= 64").edits());

        Verification.Result result = verify(broken.with("cache.valuebytes", "56"), new Seeds(1, 50));

        assertThat(result.failure()).isEmpty();
    }

    @Test
    void namesWhatItNeverReachedAndTheSizesThatDoNotCompile() throws IOException {
        String rare = "if (hdr.value.bytes[127:0] == 42) { pass.refused = true; } ";
        Settings settings = edited("slots.p4", List.of(STORE, STORE + "\n" + rare));
        long line = ProgramLibrary.BUNDLED
                        .source("slots.p4")
                        .orElseThrow()
                        .lines()
                        .takeWhile(text -> !text.contains(STORE))
                        .count()
                + 2;

        Verification.Result result = verify(settings, new Seeds(1, 200));

        assertThat(result.failure()).isEmpty();
        assertThat(result.unreached())
                .filteredOn(branch -> branch.contains("slots.p4"))
                .containsExactly(directory.resolve("slots.p4") + ":" + line + ":1: if with a true condition");
        assertThat(result.unreached()).anyMatch(branch -> branch.matches("partition.p4:.*action .*refuse of table .*"));
        assertThat(result.warnings()).singleElement().asString().contains("cache.valuebytes=8", "slots.p4:" + line);
    }

    private static Fault notStored(String what, Seeds seeds, String condition) {
        return new Fault(
                what + " are not stored",
                seeds,
                "slots.p4",
                STORE,
                "if (store && hdr.value.isValid() && !(absorb && " + condition + ")) {");
    }

    private Settings edited(String file, List<String> edits) throws IOException {
        String source = ProgramLibrary.BUNDLED.source(file).orElseThrow();
        for (int i = 0; i < edits.size(); i += 2) {
            assertThat(source).containsOnlyOnce(edits.get(i));
            source = source.replace(edits.get(i), edits.get(i + 1));
        }
        Files.writeString(directory.resolve(file), source);
        Path program = Files.writeString(
                directory.resolve("farreach.p4"),
                ProgramLibrary.BUNDLED.source("farreach.p4").orElseThrow());
        return Settings.empty().with("switch.program", program.toString());
    }

    private static Verification.Result verify(Settings settings, Seeds seeds) {
        return verify("farreach", settings, seeds);
    }

    private static Verification.Result verify(String binding, Settings settings, Seeds seeds) {
        return Verification.run(
                (TopologyBinding) Catalog.installed().binding(binding),
                settings,
                seeds.first(),
                seeds.count(),
                begun -> true);
    }
}
