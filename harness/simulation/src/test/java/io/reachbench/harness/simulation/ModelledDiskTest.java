package io.reachbench.harness.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Settings;
import io.reachbench.net.Counters;
import io.reachbench.net.sim.NetworkFaults;
import io.reachbench.net.sim.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelledDiskTest {
    /** A sync takes 100 ns, and 1 more for each write. Three commits of 10 writes start at once. */
    @ParameterizedTest
    @CsvSource({"1, 256, 110 230", "1, 1, 110 220 330", "2, 256, 110 110 220", "3, 1, 110 110 110"})
    void commitsThatWaitShareASyncUnlessEachMustHaveItsOwn(int syncers, int batch, String endsAt) {
        Simulation simulation = new Simulation(1, NetworkFaults.fair(1));
        Settings settings = Settings.empty().with("wal.syncers", "" + syncers).with("server.batch", "" + batch);
        ModelledDisk disk = new ModelledDisk(simulation, settings, Optional.of(writes -> 100 + writes), new Counters());
        List<String> ends = new ArrayList<>();
        long ticket = 0;
        for (int commit = 0; commit < 3; commit++) {
            IntStream.range(0, 10).forEach(write -> disk.noteWrite());
            ticket = disk.startCommit(() -> ends.add(Long.toString(simulation.nanos())));
            disk.startNewCommits();
        }
        assertThat(disk.isCommitted(1)).isFalse();

        simulation.runFor(1000);

        assertThat(String.join(" ", ends)).isEqualTo(endsAt);
        assertThat(disk.isCommitted(ticket)).isTrue();
    }
}
