package io.reachbench.harness.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Settings;
import io.reachbench.client.driver.Plan;
import io.reachbench.client.measure.Ledger;
import io.reachbench.harness.experiment.LoadSource;
import io.reachbench.harness.remote.Build;
import io.reachbench.harness.remote.Computer;
import io.reachbench.harness.remote.Json;
import io.reachbench.harness.remote.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConductorTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClientThatOnlySaysThatItIsAliveIsLost(boolean afterThePeriod) throws IOException {
        Path program = Files.createDirectories(home.resolve("bin")).resolve("ycsb");
        Files.write(
                program,
                List.of(
                        "#!/bin/sh",
                        say(Build.current()),
                        say(afterThePeriod ? new Report.PeriodEnded() : new Report.Connected()),
                        "while " + say(new Report.Alive()) + "; do sleep 0.1; done"));
        assertThat(program.toFile().setExecutable(true)).isTrue();
        Settings settings = Settings.empty().with("warmup", "0").with("drain", "100ms");
        LoadSource.Watch watch =
                new LoadSource.Watch(() -> false, progress -> {}, new Ledger(), reading -> {}, warning -> {});

        try (Roster roster = new Roster(watch, Duration.ofMillis(200))) {
            roster.launch(List.of(new Computer("a", List.of(), home.toString(), List.of(), Map.of(), List.of())), home);
            roster.require(() -> roster.allReached(Member.Stage.CONNECTED));
            roster.members().get(0).roundTripNanos = 0;
            Conductor conductor =
                    new Conductor(roster, List.of(), Plan.from(settings, Plan.Extent.from(settings, 0)), watch);

            assertThat(conductor.conduct().errors())
                    .singleElement()
                    .asString()
                    .contains("client 0 on host a was lost", "stuck");
        }
    }

    private static String say(Object message) {
        return "echo " + ShellWords.quote(Json.line(message));
    }
}
