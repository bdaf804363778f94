package io.reachbench.bindings.rack;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Settings;
import io.reachbench.bindings.hosting.CoreMap;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.net.cluster.Tenants;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RackTest {
    private static final long BUFFER_BYTES = 4 << 20;
    private static final Settings SMALL =
            Settings.empty().with("recordcount", "1000").with("fieldcount", "1");

    private static Rack rack(Settings settings) {
        return new FarReach().rack(settings, new CoreWorkload(settings));
    }

    @Test
    void theWindowShrinksToFitBuffersAndHeap() {
        assertThat(rack(SMALL).preferredWindow(BUFFER_BYTES)).isGreaterThanOrEqualTo(1024);
        assertThat(rack(SMALL).preferredWindow(212_992)).isLessThan(100);
        assertThat(rack(SMALL.with("fieldlength", "1048576").with("fieldlengthdistribution", "uniform"))
                        .preferredWindow(BUFFER_BYTES))
                .isEqualTo(16);
        assertThat(rack(SMALL.with("fieldcount", "10").with("scanproportion", "1"))
                        .preferredWindow(BUFFER_BYTES))
                .isLessThan(16);
    }

    @Test
    void saysWhenNoRecordFitsASlot() {
        List<String> warnings = new ArrayList<>();
        rack(SMALL).warnIfNothingIsCached(warnings::add);
        assertThat(warnings).isEmpty();

        rack(SMALL.with("fieldcount", "10")).warnIfNothingIsCached(warnings::add);
        assertThat(warnings).singleElement().asString().contains("will cache nothing", "-p fieldcount=1");
    }

    @Test
    void withCoresToSpareEveryLoopHasItsOwnAndRocksDbStaysOffThem() {
        assertThat(plan(12, 2, 16))
                .isEqualTo(new CoreMap(List.of(0, 1), 2, List.of(3, 4, 5, 6, 7, 8, 9), List.of(10, 11)));
        assertThat(plan(8, 1, 2)).isEqualTo(new CoreMap(List.of(0), 1, List.of(2, 3), List.of(4, 5, 6, 7)));
    }

    @Test
    void everyRoleGetsACoreHoweverFewThereAre() {
        for (int cores = 1; cores <= 6; cores++) {
            for (int threads : List.of(1, 3, 64)) {
                CoreMap map = plan(cores, threads, 16);
                assertThat(map.clients()).isNotEmpty();
                assertThat(map.servers()).isNotEmpty().noneMatch(map.background()::contains);
                assertThat(map.switchCpu()).isBetween(0, cores - 1);
            }
        }
    }

    @Test
    void onOneHostOfSeveralOnlyWhatRunsThereGetsCpus() {
        List<Integer> eight = IntStream.range(0, 8).boxed().toList();
        CoreMap servers = CoreMap.plan(new Tenants(0, 0, 0, 8).addTo(Settings.empty()), eight, 4, 16);
        assertThat(servers.servers()).containsExactly(0, 1, 2, 3, 4, 5);
        assertThat(servers.background()).containsExactly(6, 7);

        CoreMap secondClient = CoreMap.plan(new Tenants(8, 4, 0, 0).addTo(Settings.empty()), eight, 4, 16);
        assertThat(IntStream.range(0, 4).map(secondClient::client)).containsExactly(4, 5, 6, 7);
    }

    private static CoreMap plan(int cores, int threads, int servers) {
        return CoreMap.plan(Settings.empty(), IntStream.range(0, cores).boxed().toList(), threads, servers);
    }
}
