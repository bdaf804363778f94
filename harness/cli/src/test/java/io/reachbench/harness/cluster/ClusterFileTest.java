package io.reachbench.harness.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import io.reachbench.harness.config.Catalog;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.server.ServerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reading cluster files and state files. Nothing here sends a packet. */
class ClusterFileTest {
    private static final Catalog CATALOG = Catalog.installed();

    private final List<String> warnings = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void portsFollowEachOtherAndPathsStartAtTheFile() throws IOException {
        ClusterFile file = read("binding=farreach;servers=2;port=9000;address.server.0=127.0.0.2:80");
        assertThat(file.plan().sites())
                .map(Site::toString)
                .containsExactly(
                        "server 0 at 127.0.0.2:80",
                        "server 1 at 127.0.0.1:9004",
                        "switch at 127.0.0.1:9001",
                        "controller at 127.0.0.1:9002");
        assertThat(file.settings().get(ServerSettings.DATADIR))
                .isEqualTo(folder.toRealPath().resolve("data"));
        assertThat(file.runDirectory()).isEqualTo(folder.toRealPath().resolve("lab.run"));
        assertThat(warnings).isEmpty();
    }

    @Test
    void theExampleIsValid() {
        assertThat(ClusterFile.read(Path.of("workloads/local-cluster"), CATALOG, warnings::add)
                        .plan()
                        .sites())
                .hasSize(18);
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "servers=2 | lab: a cluster file needs a line such as binding=",
                ";binding=farrech | lab:2: binding=farrech: there is no binding named 'farrech'. Did you mean",
                "binding=null | lab:1: binding=null: this binding has no roles",
                "binding=nocache;servers=many | lab:2: servers=many: expected a whole number",
                "binding=nocache;port=65530 | lab:2: port=65530: this leaves no port for server.3",
                "binding=nocache;host=0.0.0.0 | lab:2: host=0.0.0.0: expected an IPv4 address",
                "binding=nocache;address.switch=127.0.0.1 | lab:2: address.switch=127.0.0.1: expected HOST:PORT",
                "binding=nocache;address.switch=127.0.0.1:7402 | lab:2: address.switch=127.0.0.1:7402: switch and"
                        + " controller would both be at",
                "binding=nocache;address.server.16=127.0.0.1:1 | lab:2: address.server.16=127.0.0.1:1: this cluster"
                        + " has no server.16",
            })
    void anErrorNamesTheFileTheLineAndTheCause(String lines, String message) {
        assertThatThrownBy(() -> read(lines))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aClientMayRepeatTheRolesSettingsAndChangeOnlyItsOwn() throws IOException {
        ClusterFile file = read("binding=farreach;cache.size=1000;recordcount=5");
        file.requireAgreement(file.settings()
                .with("cache.size", "1e3")
                .with("servers", "16")
                .with("timeout", "1s")
                .with("recordcount", "6"));
        for (String name : List.of("cache.size", "servers", "datadir", "rocksdb.max_open_files")) {
            assertThatThrownBy(() -> file.requireAgreement(file.settings().with(name, "8")))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining(name + "=8 contradicts the cluster");
        }
        assertThat(read("binding=farreach;cache.size=1e3;timeout=1s").fingerprint())
                .isEqualTo(file.fingerprint())
                .isNotEqualTo(read("binding=farreach;cache.size=999").fingerprint())
                .isNotEqualTo(read("binding=netcache;cache.size=1000").fingerprint());
    }

    @Test
    void aProcessThatOnlySharesARecordedIdIsLeftAlone() throws IOException {
        ClusterFile file = read("binding=nocache");
        Process bystander = new ProcessBuilder("sleep", "60").start();
        try {
            Instant started = bystander.info().startInstant().orElseThrow();
            for (Instant recorded : List.of(started.minusSeconds(3600), started)) {
                assertThat(bystander.isAlive()).isTrue();
                try (RunDirectory directory = RunDirectory.open(file.runDirectory())) {
                    directory.add(new RoleProcess(
                            "switch", List.of(0), 0, bystander.pid(), recorded, folder, Optional.empty()));
                }
                assertThat(ClusterShutdown.kill(file.path(), CATALOG)).isEqualTo(recorded.equals(started) ? 1 : 0);
            }
        } finally {
            bystander.destroyForcibly();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "reachbench-cluster-state 3, state:1",
        "reachbench-cluster-state 1, state:1",
        "reachbench-cluster-state 2;switch 0 pid=, state:2"
    })
    void aStateFileThatCannotBeReadIsRefused(String lines, String place) throws IOException {
        ClusterFile file = read("binding=nocache");
        Files.writeString(Files.createDirectory(file.runDirectory()).resolve("state"), lines.replace(';', '\n'));
        assertThatThrownBy(() -> ClusterShutdown.kill(file.path(), CATALOG))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(place);
    }

    private ClusterFile read(String lines) throws IOException {
        Path file = Files.writeString(folder.resolve("lab"), lines.replace(';', '\n'));
        return ClusterFile.read(file, CATALOG, warnings::add);
    }
}
