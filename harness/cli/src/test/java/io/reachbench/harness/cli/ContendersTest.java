package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Comparisons of variants, and of bindings that have no cache, cap or partitions. */
class ContendersTest {
    @TempDir
    Path folder;

    @Test
    void aVariantHasItsOwnRowAndOnlyColumnsThatApply() throws IOException {
        CommandResult ran = ycsb(
                        "compare embedded embedded:engine=xindex:window=2 -P workloads/workloadc -p engine=memory"
                                + " -p operationcount=1000 -p warmup=0 -v --out {}",
                        folder)
                .exits(0);
        assertThat(ran.out())
                .containsPattern("\\nembedded:engine=xindex:window=2 +[0-9.]+x \\(too short, windows differ\\)\\n")
                .contains("too short", "-p maxexecutiontime=10", "-p window=N")
                .doesNotContain("hit ratio", "normalized", "busiest server");
        assertThat(ran.err()).doesNotContain("server.rate");
        JsonNode results = results(folder);
        assertThat(results.requiredAt("/runs/0/properties/engine").asText()).isEqualTo("memory");
        assertThat(results.requiredAt("/runs/1/properties/engine").asText()).isEqualTo("xindex");
        assertThat(results.requiredAt("/runs/1/operations").asLong()).isEqualTo(1000);
        assertThat(results.requiredAt("/gains/0/normalizedWithheld").asText()).isEqualTo("not_measured");
    }

    @ParameterizedTest
    @CsvSource({
        "raft morphling, true",
        "raft morphling -p operationcount=1000, false",
        "raft morphling -p maxexecutiontime=1, false",
        "raft nocache, true",
        "nocache farreach --modes capped, false"
    })
    void aFilesPlaceholderCountGivesWayToTime(String words, boolean timed) {
        CommandResult ran = ycsb("sweep " + words + " -P workloads/workloadc --vary window=1,2 --dry-run")
                .exits(0);
        assertThat(ran.err().contains("measured for 5 s instead")).as(ran.err()).isEqualTo(timed);
    }

    @ParameterizedTest
    @CsvSource({
        "raft:, expected BINDING:NAME=VALUE",
        "raft:raft.read, expected BINDING:NAME=VALUE",
        "morphling:raft.read=log, no run of morphling reads raft.read",
        "raft:raft.read=soon, raft.read=soon",
        ":batch=1, no binding named",
        "raft:batch=1 RAFT:batch=1, named twice"
    })
    void aBadVariantIsRefused(String names, String cause) {
        assertThat(ycsb("compare " + names + " --out {}", folder).exits(2).err())
                .contains(cause);
    }
}
