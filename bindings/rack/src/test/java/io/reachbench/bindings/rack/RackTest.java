package io.reachbench.bindings.rack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.p4.compiler.CompiledProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RackTest {
    private static final long BUFFER_BYTES = 4 << 20;
    private static final Settings SMALL =
            Settings.empty().with("recordcount", "1000").with("fieldcount", "1");

    private static Rack rack(Settings settings) {
        return TestStore.binding("farreach").rack(settings, new CoreWorkload(settings));
    }

    @Test
    void theWindowShrinksToFitBuffersAndHeap() {
        assertThat(new RackClientRole(rack(SMALL)).preferredWindow(BUFFER_BYTES))
                .isGreaterThanOrEqualTo(1024);
        assertThat(new RackClientRole(rack(SMALL)).preferredWindow(212_992)).isLessThan(100);
        assertThat(new RackClientRole(
                                rack(SMALL.with("fieldlength", "1048576").with("fieldlengthdistribution", "uniform")))
                        .preferredWindow(BUFFER_BYTES))
                .isEqualTo(16);
        assertThat(new RackClientRole(rack(SMALL.with("fieldcount", "10").with("scanproportion", "1")))
                        .preferredWindow(BUFFER_BYTES))
                .isLessThan(16);
    }

    @Test
    void bmv2IsRefusedForADesignThatItCannotRun() {
        Settings settings = SMALL.with("switch.target", "bmv2");
        assertThatThrownBy(() -> TestStore.binding("orbitcache").check(settings, new CoreWorkload(settings)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("only the software switch");
    }

    @Test
    void saysWhenNoRecordFitsASlot() {
        assertThat(new SlotFit(rack(SMALL)).unusableCache()).isEmpty();

        assertThat(new SlotFit(rack(SMALL.with("fieldcount", "10")))
                        .unusableCache()
                        .orElseThrow()
                        .warning())
                .contains("will cache nothing", "-p fieldcount=1", "-p cache.valuebytes=1096");
        assertThat(new SlotFit(rack(SMALL.with("fieldcount", "10").with("cache.valuebytes", "1096"))).unusableCache())
                .isEmpty();
    }

    @Tag("slow")
    @Test
    void theLastProgramIsKeptHoweverManyCameBefore() {
        for (int lanes = 1; lanes <= 17; lanes++) {
            Map<String, String> defines = Map.of("LANES", "" + lanes);
            assertThat(ProgramLibrary.BUNDLED.compileNamed("nocache.p4", defines))
                    .isSameAs(ProgramLibrary.BUNDLED.compileNamed("nocache.p4", defines));
        }
    }

    @Test
    void aUsersProgramIsCompiledAgainOnlyWhenItOrAFileThatItIncludesChanges(@TempDir Path directory)
            throws IOException {
        Path program = Files.writeString(
                directory.resolve("mine.p4"),
                ProgramLibrary.BUNDLED.source("nocache.p4").orElseThrow());
        CompiledProgram first = ProgramLibrary.BUNDLED.compile(program, Map.of());

        assertThat(ProgramLibrary.BUNDLED.compile(program, Map.of())).isSameAs(first);
        Files.writeString(
                directory.resolve("stamp.p4"),
                ProgramLibrary.BUNDLED.source("stamp.p4").orElseThrow().replace("count + 2", "count + 4"));
        assertThat(ProgramLibrary.BUNDLED.compile(program, Map.of())).isNotSameAs(first);
    }
}
