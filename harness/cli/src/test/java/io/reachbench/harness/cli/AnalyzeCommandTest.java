package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.reachbench.api.TraceFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnalyzeCommandTest {
    @TempDir
    Path folder;

    @Test
    void aTraceGivesItsCurvesAReportAndAdviceThatRuns() throws IOException {
        Path trace = Files.write(
                folder.resolve("trace.csv"),
                Stream.concat(
                                Stream.of("key,size"),
                                IntStream.range(0, 4000).mapToObj(i -> (i % 2 == 0 ? "hot" : "k" + i) + ",10"))
                        .toList());
        String out = ycsb("analyze -p trace={} -p sim.cost=10us --slots 2,1 --out {}", trace, folder)
                .exits(0)
                .out();
        JsonNode curves = analysis().get("curves");
        assertThat(curves.get("lru").toString())
                .isEqualTo("[{\"slots\":1,\"hitRatio\":0.0},{\"slots\":2,\"hitRatio\":0.49975}]");
        assertThat(curves.at("/static/0/hitRatio").asDouble()).isEqualTo(0.5);
        assertThat(curves.at("/optimal/1/hitRatio").asDouble()).isEqualTo(0.49975);
        assertThat(folder.resolve("report.html")).content().contains("A read cache");

        String advised = out.substring(out.lastIndexOf("bin/ycsb ") + "bin/ycsb ".length())
                .strip();
        ycsb(advised.replace("'", "") + " --out {}", folder).exits(0);
        assertThat(results(folder).requiredAt("/gains/0/simulated").asDouble()).isGreaterThan(2);
    }

    @Test
    void theGainOfADrawnWorkloadIsThatOfARun() throws IOException {
        String workload =
                " -P workloads/skewed-writes -p recordcount=100000 -p operationcount=100000 -p cache.size=100 -p seed=1 --out {}";
        ycsb("analyze --slots 100" + workload, folder).exits(0);
        double analyzed = analysis().requiredAt("/gains/0/writeBackCache").asDouble();
        ycsb("compare nocache farreach --modes simulated --repeat 1 -p sim.cost=10us" + workload, folder)
                .exits(0);
        assertThat(results(folder).requiredAt("/gains/0/normalized").asDouble() / analyzed)
                .isCloseTo(1, within(0.03));
    }

    @Test
    void aFormatCanBeAPlugIn() throws IOException {
        Path classes = folder.resolve("classes");
        Javac.compile("""
     import io.reachbench.api.*;
     import java.util.*;
     public final class Words implements TraceFormat.Text {
         public String name() { return "words"; }
         public Optional<Parser<TraceRow>> withHeader(List<String> columns) {
             return columns.contains("word") ? Optional.of((row, request) -> row.key(0, 0, request.key)) : Optional.empty();
         }
     }""", classes, TraceFormat.class);
        Path trace = Files.writeString(folder.resolve("words"), "Word\na\nb\na\n");
        ycsb("analyze -cp {} -p trace={} --out {}", classes, trace, folder).exits(0);
        assertThat(analysis().get("distinctKeys").asInt()).isEqualTo(2);
        ycsb("analyze -p trace={} --out {}", trace, folder).exits(2);
    }

    @Test
    void badInputIsNamed() throws IOException {
        Path trace = Files.writeString(folder.resolve("cut.csv"), "key,op,size\na,get,1\nb,ge");
        assertThat(ycsb("analyze -p trace={} --out {}", trace, folder).exits(2).err())
                .contains("cut.csv:3: ");
        assertThat(ycsb("analyze -P workloads/workloada --slots 0 --out {}", folder)
                        .exits(2)
                        .err())
                .contains("--slots");
        assertThat(ycsb("analyze").exits(2).err()).contains("name a workload");
    }

    private JsonNode analysis() throws IOException {
        return new ObjectMapper().readTree(folder.resolve("analysis.json").toFile());
    }
}
