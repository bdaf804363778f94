package io.reachbench.bindings.rack;

import static io.reachbench.bindings.rack.TestStore.FIELD;
import static io.reachbench.bindings.rack.TestStore.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.bmv2.Bmv2Program;
import io.reachbench.bmv2.Prerequisites;
import io.reachbench.bmv2.diff.ObservedEvent;
import io.reachbench.bmv2.diff.ProgramDiff;
import io.reachbench.p4.compiler.P4Compiler;
import io.reachbench.p4.compiler.syntax.SourceOptions;
import io.reachbench.p4.runtime.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Bmv2Test {
    private static final ProgramDiff DIFF = new ProgramDiff(Map.of(), 4000, 1);
    private static final Path FARREACH = Path.of("farreach.p4");

    /** p4c takes many seconds, so the comparisons share its output. */
    private static final class Compiled {
        static final Bmv2Program PROGRAM = ProgramLibrary.BUNDLED.compileForBmv2(FARREACH, DIFF.defines(), List.of());
    }

    @TempDir
    Path directory;

    private static void assumeBmv2() {
        List<String> missing = Prerequisites.missing();
        assumeTrue(missing.isEmpty(), () -> String.join("; ", missing));
    }

    private Settings settings(String target) {
        return Settings.empty()
                .with("datadir", directory.resolve("data").toString())
                .with("servers", "3")
                .with("cache.size", "100")
                .with("cache.admission", "false")
                .with("switch.target", target);
    }

    @AfterEach
    void noProcessIsLeft() {
        assertThat(ProcessHandle.current().descendants()).isEmpty();
    }

    @Tag("slow")
    @Test
    void writesThatBmv2AbsorbsReachTheServers() throws IOException {
        assumeBmv2();
        Path ourNetwork = Path.of("/proc/thread-self/ns/net");
        Path before = Files.readSymbolicLink(ourNetwork);
        String large = "x".repeat(50_000);
        try (TestStore store = new TestStore(TestStore.binding("farreach"), settings("bmv2"))) {
            assertThat(Files.readSymbolicLink(ourNetwork)).isEqualTo(before);
            assertThat(store.deployment.facts().get("switch")).startsWith("BMv2");
            for (int n = 0; n < 200; n++) {
                assertThat(store.put(key(n), "value " + n)).isEqualTo(n < 100);
                assertThat(store.read(key(n)).cacheHit()).isEqualTo(n < 100);
            }
            // Its fragments leave as one GSO train.
            store.put(key(300), large);
        }
        try (TestStore store = new TestStore(TestStore.binding("nocache"), settings("software"))) {
            for (int n = 0; n < 200; n++) {
                assertThat(store.get(key(n))).containsEntry(FIELD, "value " + n);
            }
            assertThat(store.get(key(300))).containsEntry(FIELD, large);
        }
    }

    @Tag("slow")
    @Test
    void aProgramThatP4cRefusesIsBadInputAndTouchesNoData() throws IOException {
        assumeBmv2();
        Path broken = Files.writeString(directory.resolve("my program.p4"), "#include \"headers.p4\"\n) (;\n");
        Settings settings = settings("bmv2").with("switch.program", broken.toString());
        assertThatThrownBy(() -> new TestStore(TestStore.binding("farreach"), settings))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("p4c refuses", "my program.p4(2)");
        assertThat(directory.resolve("data")).doesNotExist();
    }

    @Test
    void theSimulationRefusesToPretend() {
        assertThatThrownBy(() -> TestStore.binding("farreach").scenarios(settings("bmv2"), new TestStore.Keys()))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("switch.target");
    }

    @Tag("slow")
    @Test
    void bothSwitchesAgreeOnPacketsThatReachEveryMechanism() {
        assumeBmv2();
        assertThat(Compiled.PROGRAM.warnings()).isEmpty();
        ProgramDiff.Agreement agreement =
                DIFF.run(ProgramLibrary.BUNDLED.compile(FARREACH, DIFF.defines()), Compiled.PROGRAM, () -> false);
        Map<ObservedEvent, Long> events = agreement.events();
        assertThat(events.values()).hasSize(ObservedEvent.values().length).allMatch(count -> count > 0);
        assertThat(agreement.frames())
                .isGreaterThanOrEqualTo(
                        DIFF.packets() - events.get(ObservedEvent.DROPPED) + events.get(ObservedEvent.REPORTED));
    }

    /** The software switch alone gets the edit, as if its compiler were wrong. */
    @Tag("slow")
    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '#',
            value = {
                "a wrong shadow # slots.p4 # shadow_values.write(pass.slot, value); # shadow_values.write(pass.slot, 0);",
                "a wrong checksum # parser.p4 # hdr.ipv4.tos, # 8w0,",
                "a packet too few # gate.p4 # hdr.kv.lane < LANES # hdr.kv.lane < LANES - 1",
                "a packet too many # stamp.p4 # hdr.kv.id < last_id # false",
                "a report too many # hotkeys.p4 # pass.estimate > needed && on_a_rung # pass.estimate > needed"
            })
    void theComparisonCatches(String fault, String file, String original, String edited) {
        assumeBmv2();
        assertThat(ProgramLibrary.BUNDLED.source(file).orElseThrow()).contains(original);
        Program faulty = P4Compiler.compile(
                fault,
                ProgramLibrary.BUNDLED.source(FARREACH.toString()).orElseThrow(),
                new SourceOptions(
                        DIFF.defines(),
                        List.of(),
                        name -> ProgramLibrary.BUNDLED
                                .source(name)
                                .map(text -> name.equals(file) ? text.replace(original, edited) : text)));
        // As long as the command's default, because some faults show rarely. It ends at the first difference.
        ProgramDiff diff = new ProgramDiff(DIFF.defines(), 100_000, 1);
        assertThatThrownBy(() -> diff.run(faulty, Compiled.PROGRAM, () -> false))
                .isInstanceOf(RunFailedException.class)
                .hasMessageContaining("the switches differ at");
    }
}
