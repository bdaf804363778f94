package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Binding;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine.Command;

/** A short use of each command whose other tests are all slow, and the help of every command. */
class EveryCommandTest {
    @TempDir
    Path folder;

    static Set<String> commands() {
        return Stream.of(Ycsb.class.getAnnotation(Command.class).subcommands())
                .map(command -> command.getAnnotation(Command.class).name())
                .collect(Collectors.toSet());
    }

    @ParameterizedTest
    @MethodSource("commands")
    void hasHelp(String command) {
        assertThat(ycsb("help " + command).exits(0).out()).contains("Usage: ycsb " + command);
    }

    /** The launcher runs {@code host}, and that starts {@code server}, {@code switch} and {@code controller}. */
    @Test
    void aClusterStartsThroughALauncherAndSavesASnapshot() throws IOException {
        try (LoopbackCluster cluster = new LoopbackCluster(
                folder.resolve("cluster"),
                "binding=farreach",
                "servers=1",
                "recordcount=20",
                "fieldcount=1",
                "cache.size=10",
                "launcher=env",
                "home=" + Cli.installIn(folder.resolve("home"), ""),
                "place.servers=a",
                "host.a.address=127.0.0.1")) {
            cluster.run("cluster up").exits(0);
            assertThat(cluster.run("load farreach").exits(0).out()).contains("[INSERT], Return=OK, 20");
            assertThat(cluster.run("snapshot save {}", folder.resolve("saved"))
                            .exits(0)
                            .out())
                    .contains("Saved 20 records");
            assertThat(cluster.run("cluster down").exits(0).out()).contains("Stopped 3 processes");
        }
    }

    @Test
    void verifyPassesTheSimulatedBindingsAndFailsABrokenOne() {
        for (String binding : List.of("direct", "nocache", "netcache", "farreach")) {
            assertThat(ycsb("verify {} --seed 1 --schedules 10", binding)
                            .exits(0)
                            .out())
                    .contains("10 schedules passed");
        }
        assertThat(ycsb("verify direct --seed 1 -p wal=off").exits(1).out()).contains("not linearizable");
    }

    @Test
    void classpathHasTheApi() {
        assertThat(ycsb("classpath").exits(0).out())
                .contains(Javac.jarOf(Binding.class).toString());
    }

    @Test
    void basicPrintsEachOperation() {
        assertThat(Cli.process("load basic -p recordcount=1 -p insertorder=ordered")
                        .jvmOption(Launch.QUICK_START)
                        .run()
                        .exits(0)
                        .out())
                .contains("INSERT usertable user0 ");
    }

    @Test
    void speedNamesWhatItCanCompare() {
        assertThat(ycsb("speed ecko --out {}", folder).exits(2).err()).containsIgnoringCase("echo");
        assertThat(folder).isEmptyDirectory();
    }
}
