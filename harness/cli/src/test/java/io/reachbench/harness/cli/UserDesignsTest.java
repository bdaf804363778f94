package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.reachbench.api.Binding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Designs and policies on {@code -cp}, each made by editing what {@code new} writes. */
class UserDesignsTest {
    private static final String SMALL =
            " -P workloads/skewed-writes -p recordcount=2000 -p servers=2 -p cache.size=50 -p pin=off";
    private static final String FAIL_LATER =
            "if (calls.incrementAndGet() > 3000) throw new IllegalStateException(\"my bug\");";

    @TempDir
    Path folder;

    /** Each edit is what to find and what to put there, in the Java file or else in the program. */
    private Path build(String kind, String... edits) throws IOException {
        Path project = folder.resolve("my " + kind);
        ycsb("new {} mine --out {}", kind, project).exits(0);
        Path source = project.resolve(kind.equals("design") ? "MineDesign.java" : "MinePolicy.java");
        for (int i = 0; i < edits.length; i += 2) {
            Path file = Files.readString(source).contains(edits[i]) ? source : project.resolve("mine.p4");
            assertThat(file).content().containsOnlyOnce(edits[i]);
            Files.writeString(file, Files.readString(file).replace(edits[i], edits[i + 1]));
        }
        String counter =
                "final java.util.concurrent.atomic.AtomicInteger calls = new java.util.concurrent.atomic.AtomicInteger();";
        Javac.compile(
                Files.readString(source).replace("public String name()", counter + "public String name()"),
                project,
                Binding.class);
        return project;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            return 8; | return 16; | the design mine: headerBytes() is 16, but the program's design_h has 8 bytes
            return 8; | return 5; | the design mine has a header of 5 bytes
            return 8; | throw new IllegalStateException("my bug"); | the design MineDesign threw java.lang.IllegalStateException: my bug at MineDesign.java:
            "limits" | "limit" | the design mine: the switch's P4 program does not fit the controller: no table is named 'limit'
            settings.get(LONGEST) | 1, 2 | absorb_up_to takes 1 arguments, not 2
            return new Controller() {}; | return null; | the design mine returned null
            return new Controller() {}; | return new Controller() { public void drain(int slot, Runnable done) {} }; | the design mine: in a trial
            putInt(4, number) | putInt(8, number) | the design mine threw java.lang.IndexOutOfBoundsException at MineDesign.java:
            putInt(0, attempt) | putLong(4, attempt) | the design mine threw java.lang.IndexOutOfBoundsException at MineDesign.java:
            public int headerBytes | public String program() { return "gone.p4"; } public int headerBytes | the design mine needs the program gone.p4
            public int headerBytes | MineDesign() {} public int headerBytes | a design must be a public class with a public constructor
            public int headerBytes | { if (true) throw new IllegalStateException("my bug"); } public int headerBytes | cannot load a design: java.lang.IllegalStateException: my bug
            return "mine"; | return "farreach"; | two bindings are named 'farreach'
            return "mine"; | return "My design"; | cannot have the name 'My design'
            limits.apply(); | limit.apply(); | mine.p4:47:13
            """)
    void aFaultyDesignIsNamedBeforeAnyDataIsTouched(String original, String replacement, String message)
            throws IOException {
        Path project = build("design", original, replacement);

        CommandResult ran = ycsb("run mine -cp {} -p datadir={}" + SMALL, project, folder.resolve("data"))
                .exits(2);

        assertThat(ran.err()).contains(message).doesNotContain("\tat ");
        assertThat(ycsb("verify mine -cp {}", project).exits(2).err()).contains(message);
        assertThat(folder.resolve("data")).doesNotExist();
    }

    @Test
    void aMissingPluginIsNamed() {
        assertThat(ycsb("verify mine").exits(2).err()).contains("no binding named 'mine'");
        assertThat(ycsb("verify farreach -p cache.policy=mine").exits(2).err())
                .contains("cache.policy=mine: expected one of adaptive, paper, history");
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            design | header.putInt(0, attempt); | %s
            design | header.putInt(4, number); | %s
            design | return new Controller() {}; | rack.every(java.time.Duration.ofMillis(1), () -> { if (!rack.servers().get(0).toString().endsWith(":1")) { calls.addAndGet(3); %s } }); return new Controller() {};
            policy | return readings.stream() | if (slots > 0 && random.nextInt(1) == 0 && key.length > 9) { calls.addAndGet(100); %s } return readings.stream()
            """)
    void aPluginThatThrowsDuringARunEndsItAndLosesNoRecord(String kind, String original, String replacement)
            throws IOException {
        Path project = build(kind, original, replacement.formatted(FAIL_LATER));
        String data = " -p datadir={} -p dataintegrity=true" + SMALL;
        ycsb("load nocache" + data, folder.resolve("data")).exits(0);

        String binding = kind.equals("design") ? "mine" : "farreach -p cache.policy=mine -p cache.preload=cold";
        CommandResult ran = ycsb(
                        "run " + binding + " -cp {} -p operationcount=0 -p maxexecutiontime=600 --out {}" + data,
                        project,
                        folder.resolve("out"),
                        folder.resolve("data"))
                .exits(1);

        assertThat(ran.err())
                .contains("the " + kind + " mine threw java.lang.IllegalStateException: my bug")
                .doesNotContain("\tat ");
        assertThat(ycsb(
                                "run nocache -p readproportion=1 -p updateproportion=0 -p operationcount=5000" + data,
                                folder.resolve("data"))
                        .exits(0)
                        .out())
                .contains("[READ], Return=OK, 5000");
    }

    @Tag("slow")
    @Test
    void countersAndNamedRegistersReachTheResultsAndTheCsvFiles() throws IOException {
        Path out = folder.resolve("out");
        ycsb(
                        "compare mine -cp {} --modes simulated -p sim.cost=10us -p operationcount=20000 -p mine.longest=0 -p switch.registers=stamps --out {}"
                                + SMALL,
                        build("design"),
                        out)
                .exits(0);

        JsonNode run = new ObjectMapper()
                .readTree(out.resolve("results.json").toFile())
                .at("/runs/0");
        JsonNode counters = run.get("roles")
                .valueStream()
                .filter(role -> role.get("kind").asText().equals("switch"))
                .findFirst()
                .orElseThrow()
                .get("counters");
        String replies = "p4.counter.MineDesign.replies_of_first_servers";
        assertThat(counters.get(replies + ".packets").asLong())
                .isCloseTo(20_000, withinPercentage(5))
                .isEqualTo(counters.get(replies + "[0].packets").asLong()
                        + counters.get(replies + "[1].packets").asLong());
        // Its value, which includes the warm-up's writes, and not its growth.
        assertThat(counters.get("p4.register.MineDesign.stamp.stamps[0]").asLong())
                .isGreaterThan(2 * counters.get("packets").asLong() / 2);
        ycsb("report {}", out).exits(0);
        for (String file : List.of("runs.csv", "roles.csv")) {
            assertThat(out.resolve(file))
                    .content()
                    .contains(replies + "[1].bytes", "p4.register.MineDesign.stamp.stamps[0]");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nothing       | no register is named 'nothing'
            lane_id       | has 65536 cells: name one
            lane_id[65536]| has 65536 cells
            slots.values[0] | has 1024 bits
            a b           | is not a register's name
            """)
    void aRegisterThatCannotBeGivenIsRefused(String name, String message) {
        assertThat(ycsb("run farreach -p switch.registers={} -p datadir={}" + SMALL, name, folder.resolve("data"))
                        .exits(2)
                        .err())
                .contains("switch.registers=", message);
    }

    @Tag("slow")
    @Test
    void aClusterRunsADesignAndServesItsCountersAsMetrics() throws Exception {
        Path project = build("design");
        try (LoopbackCluster cluster = new LoopbackCluster(
                folder.resolve("cluster"),
                "binding=mine",
                "servers=1",
                "engine=memory",
                "recordcount=500",
                "fieldcount=1",
                "cache.size=10",
                "switch.registers=stamps")) {
            cluster.write(cluster.metricsPortLine());
            cluster.run("cluster up -cp {}", project).exits(0);
            cluster.run("load mine -cp {}", project).exits(0);

            String token = Files.readString(folder.resolve("cluster.run/metrics-token"))
                    .strip();
            assertThat(cluster.get(1, "/metrics", token).body())
                    .containsPattern(
                            "reachbench_p4_counter_mine_design_replies_of_first_servers_packets_total\\{.*} 4[0-9][0-9]\\.0")
                    .containsPattern("reachbench_p4_register_mine_design_stamp_stamps_0\\{.*} 1000\\.0");
            cluster.run("cluster down -cp {}", project).exits(0);
        }
    }

    @Test
    void newRefusesANameOrAFolderThatIsTaken() throws IOException {
        Files.writeString(folder.resolve("notes"), "mine");

        assertThat(ycsb("new design mine --out {}", folder).exits(2).err()).contains("is not empty");
        for (String words : List.of(
                "design pegasus", "design gate", "policy paper", "binding direct", "design My-Design", "thing mine")) {
            ycsb("new " + words + " --out {}", folder.resolve("new")).exits(2);
        }
        assertThat(folder.toFile().list()).containsExactly("notes");
    }
}
