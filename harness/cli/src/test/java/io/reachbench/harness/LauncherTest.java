package io.reachbench.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reachbench.harness.config.Installation;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@code bin/ycsb} through a link, in a path with spaces, with stand-ins for Maven and Java. */
class LauncherTest {
    @TempDir
    Path root;

    private Path home;

    @BeforeEach
    void install() throws IOException {
        home = root.resolve("my checkout");
        write(home.resolve("bin/ycsb"), Files.readString(Path.of(System.getProperty("reachbench.home"), "bin/ycsb")));
        write(home.resolve("core/src/main/A.java"), "");
        write(home.resolve("pom.xml"), "<module>core</module>\n");
        write(root.resolve("jdk/bin/java"), "#!/bin/sh\nprintf '%s\\n' \"$@\"\n");
        write(root.resolve("jdk/release"), "JAVA_VERSION=\"17.0.1\"\n");
        write(root.resolve("tools/mvn"), """
                #!/bin/sh
                [ -z "$JAVA_TOOL_OPTIONS" ] || echo "Picked up JAVA_TOOL_OPTIONS: $JAVA_TOOL_OPTIONS" >&2
                echo built | tee -a ../builds
                touch harness/cli/target/reachbench-cli.jar
                printf %s "$PWD/bin" > harness/cli/target/classpath
                """);
        Files.createSymbolicLink(root.resolve("ycsb"), Path.of("my checkout/bin/ycsb"));
    }

    @Test
    void buildsOnceForTwoLaunchersAndAgainAfterAChange() throws Exception {
        Process other = start();
        assertThat(output(start("-P", "a file"))).endsWith("-P", "a file").doesNotContain("built");
        assertThat(output(other)).contains("-XX:+UseSerialGC", "-Xmx512m");
        assertThat(root.resolve("builds")).hasContent("built");
        Files.setLastModifiedTime(
                home.resolve("core/src/main/A.java"),
                FileTime.from(Instant.now().plusSeconds(5)));
        output(start());
        assertThat(root.resolve("builds")).hasContent("built\nbuilt");
    }

    @Test
    void theUsersHeapAndCollectorReplaceOurs() throws Exception {
        assertThat(output(start("run", "-jvm-args", "-Xms2g -XX:+UseG1GC -Da='b c'", "-s")))
                .contains("-Xms2g", "-Da=b c", "-XX:+UseG1GC")
                .doesNotContain("-Xmx512m", "-XX:+UseSerialGC")
                .endsWith("run", "-s");
    }

    @Test
    void aReleaseRunsItsOwnJarsAndBuildsNothing() throws Exception {
        Files.delete(home.resolve("pom.xml"));

        assertThat(output(start())).contains(home.toRealPath() + "/lib/*");
        assertThat(root.resolve("builds")).doesNotExist();
        assertThat(home.resolve("harness")).doesNotExist();
    }

    @Test
    void anOldJavaIsRefused() throws Exception {
        write(root.resolve("jdk/release"), "JAVA_VERSION=\"1.8.0_402\"\n");
        assertThat(start().waitFor()).isEqualTo(2);
    }

    @Test
    void aJavaThatIsAStubIsNamed() throws Exception {
        Files.delete(root.resolve("jdk/release"));
        write(root.resolve("jdk/bin/java"), "#!/bin/sh\necho 'Unable to locate a Java Runtime.' >&2\nexit 1\n");
        Process launcher = launcher().redirectErrorStream(true).start();
        assertThat(launcher.getInputStream()).asString(StandardCharsets.UTF_8).contains("is not a working Java");
        assertThat(launcher.waitFor()).isEqualTo(2);
    }

    @Test
    void aCopyOfAModuleCausesNoBuildButItsOwnProgramsDo() throws Exception {
        FileTime later = FileTime.from(Instant.now().plusSeconds(60));
        output(start());
        for (String copied : List.of("mine/pom.xml", "mine/slots.p4", "mine/src/main/B.java")) {
            write(home.resolve(copied), "");
            Files.setLastModifiedTime(home.resolve(copied), later);
        }
        output(start());
        assertThat(root.resolve("builds")).hasContent("built");

        write(home.resolve("switch-p4/programs/slots.p4"), "");
        Files.setLastModifiedTime(home.resolve("switch-p4/programs/slots.p4"), later);
        output(start());
        assertThat(root.resolve("builds")).hasContent("built\nbuilt");
    }

    @ParameterizedTest
    @ValueSource(strings = {"report", "p4"})
    void aCommandThatMeasuresNothingMayUseTheMachinesMemory(String command) throws Exception {
        assertThat(output(start(command))).contains("-XX:MaxRAMPercentage=75").doesNotContain("-Xmx512m");
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            JAVA_OPTS           | -Ddb.passwd=a"b\\#hunter2    | db.passwd = a"b\\#hunter2
            JAVA_TOOL_OPTIONS   | -Ds3.secretKey='a "'\\hunter2 | s3.secretKey = a "\\hunter2
            JDK_JAVA_OPTIONS    | -Durl=redis://:hunter2@a     | url = redis://:hunter2@a
            _JAVA_OPTIONS       | -Des.auth=hunter2            | es.auth = hunter2
            REACHBENCH_JVM_ARGS | '-DPWD=it'\\''s hunter2'      | PWD = it's hunter2
            """)
    void aSecretReachesTheJvmButNotItsCommandLine(String variable, String options, String property) throws Exception {
        write(
                root.resolve("jdk/bin/java"),
                "#!/bin/sh\necho \"started with $*\"\nexec '%s/bin/java' -XshowSettings:properties \"$@\"\n"
                        .formatted(System.getProperty("java.home")));
        ProcessBuilder builder = launcher().redirectErrorStream(true);
        builder.environment().put(variable, options);
        String printed = new String(builder.start().getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(printed.lines().map(String::strip).filter(line -> line.contains("hunter2")))
                .containsExactly(property);
    }

    @Test
    void nativeLibrariesAvoidATemporaryDirectoryThatRunsNothing() throws Exception {
        write(root.resolve("tools/findmnt"), "#!/bin/sh\n[ \"$4\" = /hardened ] && echo rw,noexec || echo rw\n");
        ProcessBuilder builder = launcher();
        builder.environment().put("HOME", root.toString());
        assertThat(output(builder.start())).noneMatch(option -> option.contains(".cache"));

        builder.environment().put("JAVA_OPTS", "-Djava.io.tmpdir=/hardened");
        Path cache = root.resolve(".cache/reachbench");
        assertThat(output(builder.start())).contains("-DZstdTempFolder=" + cache, "-Dio.netty.native.workdir=" + cache);
        assertThat(cache).isDirectory();
    }

    @Tag("slow")
    @Test
    void aRegisterNearTheCompilersLimitCanBeTested() throws Exception {
        assumeTrue(Installation.machine().memoryBytes() >= 3L << 30, "the machine has less than 3 GB of memory");
        write(root.resolve("jdk/bin/java"), """
                #!/bin/sh
                for word; do
                  shift
                  case $word in *reachbench-cli.jar*) word=$TEST_CLASSES ;; esac
                  set -- "$@" "$word"
                done
                exec "$TEST_JDK/bin/java" "$@"
                """);
        write(root.resolve("big.p4"), """
                #include <v1model.p4>
                header h_t { bit<64> a; }
                struct H { h_t h; }
                struct M {}
                parser P(packet_in p, out H h, inout M m, inout standard_metadata_t s) {
                    state start { p.extract(h.h); transition accept; }
                }
                control Sums(inout H h, inout M m) { apply {} }
                control I(inout H h, inout M m, inout standard_metadata_t s) {
                    register<bit<64>>(110000000) r;
                    apply { r.write(109999999, 7); r.read(h.h.a, 109999999); }
                }
                control E(inout H h, inout M m, inout standard_metadata_t s) { apply {} }
                control D(packet_out p, in H h) { apply { p.emit(h.h); } }
                V1Switch(P(), Sums(), I(), E(), Sums(), D()) main;
                """);
        write(root.resolve("big.stf"), "packet 0 0000000000000000\nexpect 0 0000000000000007\n");
        ProcessBuilder builder = launcher("p4", "test", "big.p4", "big.stf").directory(root.toFile());
        builder.environment().put("TEST_JDK", System.getProperty("java.home"));
        builder.environment().put("TEST_CLASSES", System.getProperty("java.class.path"));
        assertThat(output(builder.start())).containsExactly("big.stf: PASS (packets: 1 in, 1 out)");
    }

    private Process start(String... arguments) throws IOException {
        return launcher(arguments).start();
    }

    private ProcessBuilder launcher(String... arguments) {
        List<String> command = new ArrayList<>(List.of(root.resolve("ycsb").toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        builder.environment().put("JAVA_HOME", root.resolve("jdk").toString());
        builder.environment().put("PATH", root.resolve("tools") + ":" + System.getenv("PATH"));
        return builder;
    }

    private static List<String> output(Process process) throws IOException, InterruptedException {
        String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).isZero();
        return text.lines().toList();
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
    }
}
