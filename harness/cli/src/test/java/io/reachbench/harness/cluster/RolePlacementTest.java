package io.reachbench.harness.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.remote.HostPlacement;
import io.reachbench.harness.remote.RemoteConfig;
import io.reachbench.runtime.threads.HostCpuDemand;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here sends a packet. */
class RolePlacementTest {
    private static final Catalog CATALOG = Catalog.installed();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "servers=5 place.servers=a,b place.switch=b | servers 0-2 on a; servers 3-4 on b; switch on b; controller on b",
                "servers=1 place.servers=a,b place.controller=b | server 0 on a; switch on this machine; controller on b"
            })
    void rolesGoToTheirHostsInBlocks(String lines, String expected) {
        assertThat(read(lines).placement().describe()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "place.servers=a place.switch=b, true",
        "place.servers=a, false",
        "place.servers=a place.switch=local, false",
        "servers=2, false"
    })
    void aRoleWithoutAPlaceIsOnThisMachine(String lines, boolean allElsewhere) {
        assertThat(read(lines).placement().isAllElsewhere()).isEqualTo(allElsewhere);
    }

    @Test
    void aClientKnowsWhatSharesItsHost() {
        ClusterFile file = read("servers=4 threadcount=6 place.servers=a,b place.clients=a,local,a");
        assertThat(cpuDemand(file, 0)).isEqualTo(new HostCpuDemand(4, 0, 0, 2));
        assertThat(cpuDemand(file, 1)).isEqualTo(new HostCpuDemand(2, 0, 1, 0));
        assertThat(cpuDemand(file, 2)).isEqualTo(new HostCpuDemand(4, 2, 0, 2));
    }

    @Test
    void otherHostsAreToldAddressesAndNotNames() {
        ClusterFile file = read("host=localhost place.servers=localhost");
        assertThat(file.remoteConfig().properties())
                .containsEntry("host", "127.0.0.1")
                .containsEntry("host.localhost.address", "127.0.0.1");
        assertThat(ClusterFile.from(file.remoteConfig(), CATALOG).fingerprint()).isEqualTo(file.fingerprint());
    }

    private static HostCpuDemand cpuDemand(ClusterFile file, int client) {
        HostPlacement placement = new HostPlacement(file.settings());
        return file.placement().demandOn(placement.at(HostPlacement.CLIENTS).get(client), file.settings(), client);
    }

    private static ClusterFile read(String lines) {
        Map<String, String> properties = new TreeMap<>(
                Map.of("binding", "farreach", "host.a.address", "127.0.0.2", "host.b.address", "127.0.0.3"));
        for (String line : lines.split(" ", -1)) {
            properties.put(line.substring(0, line.indexOf('=')), line.substring(line.indexOf('=') + 1));
        }
        return ClusterFile.from(new RemoteConfig("/lab", properties, ""), CATALOG);
    }
}
