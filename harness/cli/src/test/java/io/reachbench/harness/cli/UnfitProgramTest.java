package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.harness.config.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Copies of the bundled programs, each with one edit. */
class UnfitProgramTest {
    private static final String RUN = "load farreach -p recordcount=20 -p fieldcount=1 -p cache.size=10 -p servers=1"
            + " -p pin=off -p switch.program={} -p datadir={}";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "partition.p4 # if (pass.refused) { # if (true) { # no read or write came back",
                "gate.p4 # !from_clients && hdr.kv.lane < SLOTS # false # did not answer the controller",
                "gate.p4 # senders # talkers # does not fit the controller",
                "headers.p4 # bit<16>   body_length; # bit<16> body_length; bit<64> mine; # has its end at bit 640",
                "headers.p4 # bit<32>   epoch; # bit<8> mine; bit<32> epoch; # has epoch at bits 40 to 71"
            })
    void aProgramThatCannotServeIsRefusedBeforeAnythingIsMade(String file, String was, String now, String cause)
            throws IOException {
        Path program = edit(file, was, now);

        assertThat(ycsb(RUN, program, folder.resolve("data")).exits(2).err()).contains(program.toString(), cause);
        assertThat(folder.resolve("data")).doesNotExist();
    }

    @Test
    void theUnusedBitMayBeGivenAName() throws IOException {
        ycsb(RUN, edit("headers.p4", " unused;", " mine;"), folder.resolve("data"))
                .exits(0);
    }

    @Tag("slow")
    @Test
    void aClusterAndAComparisonRefuseItToo() throws IOException {
        Path program = edit("partition.p4", "if (pass.refused) {", "if (true) {");
        try (LoopbackCluster cluster = new LoopbackCluster(
                folder.resolve("cluster"), "binding=farreach", "servers=1", "switch.program=farreach.p4")) {
            assertThat(cluster.run("cluster up").exits(2).err()).contains("farreach.p4", "no read or write came back");
        }
        assertThat(ycsb("compare farreach -p switch.program={} --out {}", program, folder.resolve("out"))
                        .exits(2)
                        .err())
                .contains("no read or write came back");
    }

    private Path edit(String file, String was, String now) throws IOException {
        try (Stream<Path> bundled = Files.list(Installation.home().resolve("switch-p4/programs"))) {
            for (Path source :
                    bundled.filter(each -> each.toString().endsWith(".p4")).toList()) {
                Files.copy(source, folder.resolve(source.getFileName().toString()));
            }
        }
        String text = Files.readString(folder.resolve(file));
        assertThat(text).contains(was);
        Files.writeString(folder.resolve(file), text.replace(was, now));
        return folder.resolve("farreach.p4");
    }
}
