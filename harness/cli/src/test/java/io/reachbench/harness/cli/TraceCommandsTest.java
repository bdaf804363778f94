package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceCommandsTest {
    @TempDir
    Path folder;

    private Path trace;

    @BeforeEach
    void writeATraceOfThreeSeconds() throws IOException {
        trace = Files.write(
                folder.resolve("my trace"),
                IntStream.range(0, 3000)
                        .mapToObj(i -> i / 1000 + ",key," + i % 51 + ",9,20,1," + (i % 3 == 2 ? "set" : "get") + ",0")
                        .toList());
    }

    @Tag("slow")
    @Test
    void everyBindingIsComparedOnTheWholeLoadedTrace() throws IOException {
        CommandResult compared = ycsb(
                        "compare -p trace={} --out {} -threads 2 -p servers=2 -p partition=range -p cache.size=64 -p trace.lookahead=true"
                                + " -p capped.probe=50ms -p capped.settle=50ms -p capped.duration=100ms -p hitratio.interval=500",
                        trace,
                        folder)
                .exits(0);
        assertThat(compared.err()).doesNotContain("missing");
        JsonNode runs = results(folder).get("runs");
        assertThat(runs).hasSize(10);
        assertThat(List.of(runs.get(0), runs.get(1), runs.get(4), runs.get(5)))
                .allMatch(run -> run.get("operations").asInt() == 3000);
        assertThat(runs.get(1).get("hitRatio").asDouble()).isGreaterThan(0.5);
    }

    @Test
    void aCacheDoesNotKnowTheFutureUnlessAskedAndThenIsMarked() throws IOException {
        Files.write(
                trace,
                IntStream.range(0, 4000)
                        .mapToObj(i -> "0," + (i < 1000 ? "early" : "late") + i % 500 + ",9,20,1,set,0")
                        .toList());
        String compare =
                "compare nocache farreach --modes simulated -p sim.cost=10us -p servers=2 -p trace={} --out {}";
        ycsb(compare, trace, folder).exits(0);
        JsonNode runs = results(folder).get("runs");
        assertThat(runs)
                .isNotEmpty()
                .allMatch(run -> run.get("operations").asInt() == 3000)
                .noneMatch(run -> run.get("marks").toString().contains("future"));
        assertThat(runs.findValues("hitRatio")).allMatch(ratio -> ratio.asDouble() < 0.2);

        ycsb(compare.replace("nocache", "farreach:trace.lookahead=true nocache"), trace, folder)
                .exits(0);
        assertThat(results(folder).get("runs"))
                .as("variants are measured on the same requests")
                .hasSize(3)
                .allMatch(run -> run.get("operations").asInt() == 3000);

        ycsb(compare + " -p trace.lookahead=true", trace, folder).exits(0);
        assertThat(results(folder).get("runs"))
                .filteredOn(run -> run.get("binding").asText().equals("farreach"))
                .isNotEmpty()
                .allMatch(run -> run.get("hitRatio").asDouble() > 0.9
                        && run.get("marks").toString().contains("knew_the_future"));
    }

    @Test
    void aTimedReplayCountsWhatItCouldNotSend() throws IOException {
        String slow = "run basic -p basicdb.verbose=false -p basicdb.simulatedelay=100 -p basicdb.randomizedelay=false";
        CommandResult run = ycsb(slow + " -p trace={} -p trace.speed=2 -p maxexecutiontime=1 --out {}", trace, folder);
        assertThat(run.exits(0).out()).contains("Intended-READ");
        JsonNode result = results(folder).requiredAt("/runs/0");
        assertThat(result.get("operations").asInt() + result.findValue("unsent").asInt())
                .isEqualTo(2000);
    }

    @Test
    void aBadLineIsBadInputWhereverItIs() throws IOException {
        Files.writeString(trace, Files.readString(trace) + "3,key,9,20,1,frob,0\n");
        assertThat(ycsb("run null -p trace={}", trace).exits(2).err()).contains("my trace:3001: ", "frob");
        assertThat(ycsb("run null -threads 7 -p operationcount=100 -p trace={} --out {}", trace, folder)
                        .exits(0)
                        .err())
                .doesNotContain("Ctrl-C");
        assertThat(results(folder).requiredAt("/runs/0/operations").asInt()).isEqualTo(100);
    }
}
