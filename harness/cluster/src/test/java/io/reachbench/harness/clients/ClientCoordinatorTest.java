package io.reachbench.harness.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Settings;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.harness.experiment.LoadSource;
import io.reachbench.harness.remote.RemoteBuild;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.harness.remote.RemoteJson;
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

class ClientCoordinatorTest {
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
                        say(RemoteBuild.current()),
                        say(
                                afterThePeriod
                                        ? new ClientMessage.Reached(ClientState.Stage.PERIOD_ENDED)
                                        : new ClientMessage.Reached(ClientState.Stage.CONNECTED)),
                        "while " + say(new ClientMessage.Alive()) + "; do sleep 0.1; done"));
        assertThat(program.toFile().setExecutable(true)).isTrue();
        Settings settings = Settings.empty().with("warmup", "0").with("drain", "100ms");
        LoadSource.Watch watch =
                new LoadSource.Watch(() -> false, progress -> {}, new TallyCollector(), reading -> {}, warning -> {});

        try (ClientRegistry registry = new ClientRegistry(watch, Duration.ofMillis(200))) {
            registry.launch(
                    List.of(new RemoteHost("a", List.of(), home.toString(), List.of(), Map.of(), List.of())),
                    List.of(),
                    home);
            registry.require(() -> registry.allReached(ClientState.Stage.CONNECTED));
            registry.clients().get(0).roundTripNanos = 0;
            ClientCoordinator coordinator = new ClientCoordinator(
                    registry, List.of(), RunPlan.from(settings, RunPlan.Extent.from(settings, 0)), watch);

            assertThat(coordinator.coordinate().errors())
                    .singleElement()
                    .asString()
                    .contains("client 0 on host a was lost", "stuck");
        }
    }

    private static String say(Object message) {
        return "echo " + ShellWords.quote(RemoteJson.line(message));
    }
}
