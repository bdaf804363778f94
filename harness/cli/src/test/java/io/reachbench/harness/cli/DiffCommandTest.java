package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffCommandTest {
    @TempDir
    Path folder;

    @Test
    void aLostGainIsARegressionEvenFromOneRunOfEach() throws IOException {
        String compare =
                "compare --modes simulated -p sim.cost=10us -p operationcount=20000 -p recordcount=100000 -p cache.size=1000 -p seed=1 --out {}";
        Path old = folder.resolve("old/skewed");
        Path now = folder.resolve("new/skewed");
        ycsb(compare, old).exits(0);
        ycsb(compare + " -p cache.size=0", now).exits(0);

        assertThat(ycsb("diff {} {}", old, now.resolve("results.json")).exits(1).out())
                .containsPattern("gain over nocache +[2-9]\\.\\d\\dx +1\\.0\\dx .* regression")
                .containsPattern("settings +cache.size +1000 +0");
        assertThat(ycsb("diff {} {} --markdown", old.getParent(), now.getParent())
                        .exits(1)
                        .out())
                .contains("### skewed", "| settings | cache.size | 1000 | 0 |");
        assertThat(ycsb("diff {} {}", old, old).exits(0).out()).contains("are the same. No regression beyond 5%.");
        assertThat(ycsb("diff {} {}", now, old).exits(0).out())
                .containsPattern("hit ratio +0.0% +\\d\\d\\.\\d% +1, 1 +better");
        ycsb(compare + " -p seed=2", now).exits(0);
        assertThat(ycsb("diff {} {}", old, now).exits(3).out()).contains("cannot tell: too few repeats");
        assertThat(ycsb("diff {} {}", old, folder.resolve("typo")).exits(2).err())
                .contains("typo: no such file");

        ycsb("run null -p operationcount=10 --out {}", now).exits(0);
        assertThat(ycsb("diff {} {}", old, now).exits(2).err()).contains("no point, mode and binding in common");
    }
}
