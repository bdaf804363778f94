package io.reachbench.p4.stf;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.p4.compiler.CompiledProgram;
import io.reachbench.p4.compiler.P4Compiler;
import io.reachbench.p4.compiler.syntax.SourceOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the packet tests of the bundled programs. */
class ProgramsTest {
    private static final Path PROGRAMS = Path.of("..", "programs");

    private static CompiledProgram compile(Path file, Map<String, String> defines) {
        return P4Compiler.compile(file, new SourceOptions(defines, List.of(), name -> Optional.empty()));
    }

    private static Stf.Result run(CompiledProgram program, String test) {
        return Stf.run(program, PROGRAMS.resolve("tests/" + test + ".stf"));
    }

    @ParameterizedTest
    @CsvSource({
        "tests/nocache.p4, gate stamp",
        "tests/netcache.p4, gate stamp reads cut hotreads revisions writethrough",
        "tests/farreach.p4, gate stamp reads cut hotreads hotwrites writeback eviction shadows revisions",
        "tests/orbitcache.p4, orbit",
        "nocache.p4, frames",
        "netcache.p4, frames",
        "farreach.p4, frames lengths"
    })
    void packetTestsPass(String file, String tests) {
        CompiledProgram program =
                compile(PROGRAMS.resolve(file), file.startsWith("tests/") ? Map.of() : Map.of("VALUE_BYTES", "8"));
        assertThat(Stream.of(tests.split(" ", -1)).flatMap(test -> run(program, test).failures().stream()))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"nocache.p4", "netcache.p4", "farreach.p4", "pegasus.p4", "orbitcache.p4"})
    void registersAreTouchedInOneOrder(String file) {
        assertThat(compile(PROGRAMS.resolve(file), Map.of()).warnings()).isEmpty();
    }

    @Tag("slow")
    @ParameterizedTest(name = "{0}.stf fails without {2}")
    @CsvSource(delimiter = ';', textBlock = """
            cut;       slots.p4;   && hdr.kv.snapshot == pass.cut
            reads;     slots.p4;   hdr.kv.generation == life[39:8] &&
            reads;     slots.p4;   && version >= floor
            writeback; slots.p4;   && hdr.kv.version >= version
            eviction;  slots.p4;   && life[7:0] == SERVING
            shadows;   slots.p4;   && shadow_cut != pass.cut
            revisions; slots.p4;   && !older
            stamp;     stamp.p4;   pass.refused = hdr.kv.id < last_id
            gate;      gate.p4;    || hdr.kv.epoch != epoch
            hotreads;  hotkeys.p4; && on_a_rung
            """)
    void aTestFailsWithoutItsRule(String test, String file, String rule, @TempDir Path copy) throws IOException {
        Files.createDirectory(copy.resolve("tests"));
        try (Stream<Path> files =
                Files.find(PROGRAMS, 2, (path, kind) -> path.toString().endsWith(".p4"))) {
            for (Path source : files.toList()) {
                Files.copy(source, copy.resolve(PROGRAMS.relativize(source)));
            }
        }
        String text = Files.readString(copy.resolve(file));
        assertThat(text).containsOnlyOnce(rule);
        Files.writeString(copy.resolve(file), text.replace(rule, ""));
        assertThat(run(compile(copy.resolve("tests/farreach.p4"), Map.of()), test)
                        .failures())
                .isNotEmpty();
    }
}
