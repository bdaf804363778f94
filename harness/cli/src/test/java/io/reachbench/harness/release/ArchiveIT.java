package io.reachbench.harness.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.harness.cli.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class ArchiveIT {
    @TempDir
    static Path folder;

    private static Archive archive;

    @BeforeAll
    static void unpack() throws IOException {
        archive = Archive.unpackIn(folder);
    }

    @Test
    void comparesThroughALinkAndWritesNothingIntoItself(@TempDir Path work) throws IOException {
        Path link = Files.createSymbolicLink(work.resolve("rb"), archive.launcher());
        List<Path> before = files();

        String options =
                "compare --modes uncapped -p recordcount=2e4 -p operationcount=2e4 -p servers=2 -p warmup=0 --out out";
        CommandResult compare = Archive.run(
                        work,
                        Stream.concat(Stream.of(link.toString()), Stream.of(options.split(" ", -1)))
                                .toList())
                .exits(0);
        Files.delete(link);

        assertThat(compare.out()).contains("gain over nocache");
        assertThat(compare.err()).doesNotContain("WARNING", "VM warning", "SLF4J", "Building");
        assertThat(work.resolve("out/report.html")).isNotEmptyFile();
        assertThat(files())
                .isEqualTo(before)
                .contains(
                        archive.home().resolve("switch-p4/programs/farreach.p4"),
                        archive.home().resolve("docs/guides/cluster.md"));
    }

    @Test
    void aBindingBuildsAgainstItsInterfaceAlone(@TempDir Path work) throws IOException {
        Path api = files().stream()
                .filter(file -> file.startsWith(archive.home().resolve("maven"))
                        && file.toString().matches(".*/reachbench-api-[\\d.]+jar"))
                .findFirst()
                .orElseThrow();
        Path source = Files.writeString(work.resolve("Mine.java"), """
                import io.reachbench.api.*;
                public class Mine implements Binding {
                    public String name() { return "mine"; }
                    public String summary() { return "A test."; }
                    public Deployment deploy(Settings settings, Dataset dataset, java.util.function.Consumer<String> warnings) {
                        throw new RunFailedException("mine was reached");
                    }
                }
                """);
        assertThat(javax.tools.ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-cp", api.toString(), source.toString()))
                .isZero();
        Files.writeString(
                Files.createDirectories(work.resolve("META-INF/services")).resolve("io.reachbench.api.Binding"),
                "Mine");

        assertThat(Archive.run(
                                work,
                                List.of(
                                        archive.launcher().toString(),
                                        "run",
                                        "mine",
                                        "-cp",
                                        ".",
                                        "-P",
                                        "workloads/workloada"))
                        .exits(1)
                        .err())
                .contains("mine was reached");
    }

    @ParameterizedTest
    @CsvSource({"design, 2, mine, mine", "policy, 1, farreach -p cache.policy=mine, farreach:cache.policy=mine"})
    void whatNewWritesIsBuiltVerifiedAndCompared(
            String kind, int fileCount, String verified, String compared, @TempDir Path work) throws IOException {
        ycsb(work, "new " + kind + " mine");
        List<String> written = List.of(work.resolve("mine").toFile().list());
        assertThat(written).hasSize(fileCount);
        String source = "mine/"
                + written.stream()
                        .filter(name -> name.endsWith(".java"))
                        .findFirst()
                        .orElseThrow();
        String javac = Path.of(System.getProperty("java.home"), "bin", "javac").toString();
        Archive.run(work, List.of(javac, "-cp", ycsb(work, "classpath").out().strip(), source))
                .exits(0);

        assertThat(ycsb(work, "verify " + verified + " -cp mine --seed 1 --schedules 100")
                        .out())
                .contains("100 schedules passed");
        assertThat(ycsb(
                                work,
                                "compare nocache " + compared
                                        + " -cp mine --modes uncapped,simulated -p sim.cost=20us -p recordcount=2e4 -p operationcount=3e4 -p servers=2 -p warmup=0 -p window=64 -p cache.size=100 --out out")
                        .out())
                .containsPattern("simulated +" + compared + " .* [1-9][0-9]\\.[0-9]%");
    }

    private static CommandResult ycsb(Path work, String words) {
        return Archive.run(
                        work,
                        Stream.concat(Stream.of(archive.launcher().toString()), Stream.of(words.split(" ", -1)))
                                .toList())
                .exits(0);
    }

    private static List<Path> files() throws IOException {
        try (Stream<Path> tree = Files.walk(archive.home())) {
            return tree.sorted().toList();
        }
    }
}
