package io.reachbench.harness.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.reachbench.harness.cli.CommandResult;
import io.reachbench.harness.cli.SavedFiles;
import io.reachbench.harness.config.Installation;
import io.reachbench.net.auth.Token;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The release on six hosts that are network namespaces, each with a real sshd, on links with an MTU of 1,500. */
@Tag("slow")
class LabIT {
    private static final Path SCRIPT = Installation.home().resolve("harness/cli/src/test/lab/lab.sh");

    @TempDir
    static Path folder;

    private static Optional<String> skipReason;
    private static Archive archive;

    @BeforeAll
    static void build() throws IOException {
        skipReason = skipReason();
        if (skipReason.isPresent()) {
            System.out.println("The test of a cluster in network namespaces is skipped: " + skipReason.get());
            return;
        }
        archive = Archive.unpackIn(folder);
        List<String> lines = new ArrayList<>(lab("up")
                .exits(0)
                .out()
                .lines()
                .filter(line -> !line.contains(".desk."))
                .toList());
        lines.addAll(List.of(
                "binding=farreach",
                "launcher=ssh -F '" + folder.resolve("net/ssh_config") + "' {host}",
                "jvm=-XX:TieredStopAtLevel=1",
                "place.clients=client1,client2",
                "place.switch=switch",
                "place.servers=server1,server2",
                "host.server1.datadir=" + folder.resolve("disk 1"),
                "host.server2.datadir=" + folder.resolve("disk 2"),
                "servers=4",
                "pin=off",
                "cache.size=200",
                "recordcount=2000",
                "fieldcount=1",
                "dataintegrity=true"));
        Files.write(folder.resolve("lab"), lines);
    }

    @BeforeEach
    void needsTheLab() {
        assumeTrue(skipReason.isEmpty(), () -> skipReason.orElseThrow());
    }

    @AfterAll
    static void remove() throws IOException {
        if (archive != null) {
            lab("down").exits(0);
        }
    }

    @Test
    void loadsAndRunsRecordsThatNeedSeveralFrames() throws IOException {
        ycsb("cluster up").exits(0);
        try {
            assertThat(ycsb("load farreach -p fieldlength=4000").exits(0).out()).contains("[INSERT], Return=OK, 2000");
            assertThat(
                            ycsb("run farreach -p fieldlength=4000 -p operationcount=4000 -p readproportion=1 -p updateproportion=0")
                                    .exits(0)
                                    .out())
                    .contains("[READ], Return=OK, 4000", "[VERIFY], Return=OK, 4000");

            Path token = folder.resolve("lab.run/token");
            String right = Files.readString(token);
            Files.writeString(token, Token.generate().secret());
            CommandResult refused = ycsb("run farreach");
            Files.writeString(token, right);
            assertThat(refused.exits(2).err()).contains("refused the token");
        } finally {
            assertThat(ycsb("cluster down").exits(0).out()).contains("Stopped 4 processes");
        }
    }

    @Test
    void comparesOnFreshDataAndKeepsTheLogs() throws IOException {
        CommandResult compare =
                ycsb("compare -v --modes uncapped -P workloads/skewed-writes -p recordcount=2000 -p operationcount=20000 -p warmup=0"
                                + " -p readproportion=0.5 -p updateproportion=0.5 --out out")
                        .exits(0);

        assertThat(compare.out()).contains("gain over nocache", "client1, client2");
        JsonNode runs = SavedFiles.results(folder.resolve("out")).path("runs");
        assertThat(runs.requiredAt("/1/operations").asLong()).isEqualTo(20_000);
        assertThat(runs.requiredAt("/0/missing").asLong(-1))
                .as("it reads what was loaded")
                .isZero();
        assertThat(runs.requiredAt("/0/hitRatio").asDouble()).isZero();
        assertThat(runs.requiredAt("/1/hitRatio").asDouble()).isGreaterThan(0.5);
        assertThat(folder.resolve("out/logs/004-farreach/switch-0.log"))
                .content()
                .contains("10.77.0.4");
        assertThat(folder.resolve("disk 2")).isDirectoryNotContaining("glob:**/reachbench-data-*");
    }

    @Test
    void losesNothingWhenTheNetworkLosesPackets() throws IOException {
        lab("loss", "1").exits(0);
        try {
            assertThat(ycsb("verify farreach --live --kills 1 -p recordcount=500 -p processes=1")
                            .exits(0)
                            .out())
                    .contains("linearizable", "controller 1, server 1, switch 1");
            assertThat(lab("run", "switch", "nft", "list", "ruleset").out()).containsPattern("packets [1-9]");
        } finally {
            lab("loss", "0").exits(0);
        }
    }

    private static Optional<String> skipReason() {
        if (!System.getProperty("user.name").equals("root")) {
            return Optional.of("it needs root");
        }
        CommandResult probe = Archive.run(
                folder,
                List.of(
                        "sh",
                        "-c",
                        "ssh -V && test -x /usr/sbin/sshd && unshare -n sh -c 'ip link add probe type veth && nft add table ip probe'"));
        return probe.status() == 0
                ? Optional.empty()
                : Optional.of("it needs OpenSSH, iproute2, nftables and the right to make namespaces: " + probe.err());
    }

    private static CommandResult ycsb(String words) {
        return lab(
                "run",
                Stream.concat(
                                Stream.of("desk", archive.launcher().toString(), "-jvm-args=-XX:TieredStopAtLevel=1"),
                                Stream.of((words + " --cluster lab").split(" ", -1)))
                        .toArray(String[]::new));
    }

    private static CommandResult lab(String action, String... arguments) {
        return Archive.run(
                folder,
                Stream.concat(Stream.of(SCRIPT.toString(), action, "net"), Stream.of(arguments))
                        .toList());
    }
}
