package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the five designs are good at, with a fixed cost, so that the figures repeat exactly. */
@Tag("slow")
class BundledDesignsTest {
    private static final String RACK = " -p recordcount=100000 -p servers=32 -p zipfian.theta=1.2 -p seed=1";

    @TempDir
    Path out;

    @ParameterizedTest
    @CsvSource({"1, 0", "0, 1"})
    void pegasusBalancesReadsAndWritesOfAKilobyte(int reads, int writes) throws IOException {
        ycsb(
                        "compare nocache pegasus --modes simulated -p sim.cost=10us -p fieldlength=1024 -p operationcount=150000"
                                + " -p readproportion={} -p updateproportion={} --out {}" + RACK,
                        reads,
                        writes,
                        out)
                .exits(0);

        JsonNode pegasus = results().at("/points/0/figures/1");
        assertThat(pegasus.at("/gain/median").asDouble()).isGreaterThan(4);
        assertThat(results().at("/runs/1/marks").toString()).doesNotContain("no_cache_hits");
    }

    @Test
    void orbitCacheAnswersAKeyAtMostOnceInARound() throws IOException {
        ycsb(
                        "compare orbitcache orbitcache:switch.recirculation=unlimited --modes simulated -p sim.cost=10us -p fieldlength=1024"
                                + " -p operationcount=100000 -p readproportion=1 -p updateproportion=0 --out {}" + RACK,
                        out)
                .exits(0);

        // 128 packets of 1,162 bytes, each with 24 more on the wire, take 12.1 us at 100 Gbit/s.
        JsonNode limited = results().at("/runs/0");
        double hottestShare = 1
                / IntStream.rangeClosed(1, 100_000)
                        .mapToDouble(rank -> Math.pow(rank, -1.2))
                        .sum();
        double ofHottest = hottestShare * limited.get("throughput").asDouble();
        assertThat(ofHottest).isBetween(1e6 / 12.1, 1e6 / 12.1 + 100_000);
        assertThat(results().at("/runs/1/hitRatio").asDouble())
                .isGreaterThan(limited.get("hitRatio").asDouble() + 0.05);
    }

    @Test
    void aRotationWithholdsTheTotalOfADesignThatSpreadsKeys() throws IOException {
        ycsb(
                        "compare pegasus --modes rotation -p recordcount=20000 -p servers=2 -p window=64 -p warmup=0 --out {}",
                        out)
                .exits(0);

        assertThat(results().at("/runs/0/withheld").asText()).isEqualTo("not_partitioned");
        assertThat(results().at("/runs/0/throughput").isNull()).isTrue();
    }

    private JsonNode results() throws IOException {
        return new ObjectMapper().readTree(out.resolve("results.json").toFile());
    }
}
