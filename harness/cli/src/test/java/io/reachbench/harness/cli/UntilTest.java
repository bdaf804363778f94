package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Repeats in new JVMs. A simulation with a fixed cost has intervals that depend on the seed alone. */
class UntilTest {
    private static final String SIMULATED =
            " --modes simulated -p sim.cost=10us -p operationcount=3000 -p servers=4 -p cache.size=20"
                    + " -p recordcount=1000 -p window=64 -p seed=1 --out {}";

    @TempDir
    Path folder;

    @Tag("slow")
    @Test
    void aSweepRepeatsUntilItsGainsAreNarrowAndAResumeGoesOn() throws IOException {
        String sweep = "sweep --vary zipfian.theta=0.5,0.99" + SIMULATED;
        assertThat(quick(sweep + " --until 60%").run().exits(0).err()).doesNotContain("budget");
        assertThat(repeats()).hasSize(24).endsWith("6");

        assertThat(quick(sweep + " --until 0.001% --budget 1s").run().exits(0).err())
                .containsPattern(
                        "budget of 1 s ended after 7 repeats, and the interval of the \\w+ gain of farreach at zipfian.theta=\\S+ is [\\d.]+% wide");
        assertThat(repeats()).hasSize(28);
        assertThat(results(folder).get("runs").findValues("plan").stream()
                        .map(plan -> plan.get("seed").asInt())
                        .distinct())
                .containsExactly(1, 2, 3, 4, 5, 6, 7);
        assertThat(ycsb(sweep + " --repeat 6", folder).exits(2).err()).contains("another command");
    }

    @Tag("slow")
    @Test
    void eachRepeatHasAJvmThatEndsWithTheCommand() throws IOException {
        String compare =
                "compare null null:window=2 -p warmup=0 -p operationcount=0 -p maxexecutiontime=1 --until 0% --out {}";
        try (RunningCommand running = quick(compare).start()) {
            running.awaitPrinted("[repeat 3, 1/2]");
            running.signal("TERM");
            assertThat(running.finish().exits(143).out()).contains("interrupted");
        }
        assertThat(results(folder).get("runs").findValuesAsText("binding"))
                .startsWith("null", "null:window=2", "null:window=2", "null");

        try (RunningCommand running =
                quick(compare.replace("time=1", "time=1000")).start()) {
            running.awaitPrinted("[repeat 1, 1/2]");
            List<ProcessHandle> processes = LoopbackCluster.liveDescendants();
            assertThat(processes)
                    .filteredOn(each -> each.info().commandLine().orElse("").contains("Ycsb part"))
                    .hasSize(1);
            running.kill();
            Polling.await()
                    .until(() -> processes.stream()
                            .filter(each -> each.info().commandLine().orElse("").contains("Ycsb part"))
                            .findAny()
                            .isEmpty());
        }
    }

    @Test
    void aRepeatsFailureIsTheCommands() throws IOException {
        assertThat(ycsb("compare redis --until 3% -p redis.port={} --out {}", StoreProcess.freePort(), folder)
                        .exits(1)
                        .err())
                .containsOnlyOnce("cannot reach redis");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "compare --until 3 | not a percentage",
                "compare --until 3,5% | not a percentage",
                "compare --budget 5m | needs --until",
                "compare --until 3% -P /dev/stdin | read only once",
                "sweep --vary servers=1,2 --scheduler slurm -P /dev/fd/63 | read only once",
                "compare --until 3% --budget 5 | with a unit",
                "compare --until 3% -p data.keep=true | share no data",
                "compare --until 3% --profile | Use --repeat",
                "sweep --vary servers=1,2 --scheduler pbs | --scheduler",
                "sweep --vary servers=1,2 --sbatch=-w1 | needs --scheduler",
                "sweep --vary servers=1,2 --scheduler slurm --cluster lab | neither --cluster"
            })
    void aBadOptionIsRefusedBeforeAnyRun(String words, String cause) {
        assertThat(ycsb(words + " --out {}", folder).exits(2).err()).contains(cause);
        assertThat(folder).isEmptyDirectory();
    }

    @Property(seed = "1", tries = 100)
    void aPercentageIsReadAsItIsTyped(@ForAll @net.jqwik.api.constraints.IntRange(max = 9999) int hundredths) {
        String typed = BigDecimal.valueOf(hundredths, 2).stripTrailingZeros().toPlainString()
                + (hundredths % 2 == 0 ? "%" : " %");
        assertThat(new Percentage().convert(typed)).isCloseTo(hundredths / 1e4, within(1e-12));
    }

    private Launch quick(String words) {
        return Cli.process(words, folder).jvmOption(Launch.QUICK_START);
    }

    private List<String> repeats() throws IOException {
        return results(folder).get("runs").findValuesAsText("repeat");
    }
}
