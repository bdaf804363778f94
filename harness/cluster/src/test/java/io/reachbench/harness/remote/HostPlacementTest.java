package io.reachbench.harness.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostPlacementTest {
    private static final String AWKWARD = "ab '\"\\$`;&|<>()*?~#!\t\n.";

    @Test
    void aHostsOwnPropertiesWinOverThoseForAll() {
        HostPlacement placement = new HostPlacement(Settings.empty()
                .with("place.servers", "a, me@b.lab")
                .with("place.clients", "local,a")
                .with("launcher", "srun -w {host} --comment 'two words'")
                .with("home", "/opt/rb")
                .with("host.me@b.lab.launcher", "kubectl exec -i {host} --")
                .with("host.me@b.lab.cores", "100-101"));

        assertThat(placement.at("servers").get(0).shell().command())
                .containsExactly("srun", "-w", "a", "--comment", "two words", "sh");
        RemoteHost second = placement.at("servers").get(1);
        assertThat(second.launcher()).containsExactly("kubectl", "exec", "-i", "me@b.lab", "--");
        assertThat(second.cores()).containsExactly(100, 101);
        assertThat(second.home()).isEqualTo("/opt/rb");
        assertThat(placement.at(HostPlacement.CLIENTS))
                .extracting(host -> host.launcher().isEmpty())
                .containsExactly(true, false);
        assertThat(placement.all()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "place.switch | -oProxyCommand=x | a name has letters",
                "place.switch | a;b | a name has letters",
                "place.switch | a,,b | a name has letters",
                "place.swatch | a | one of clients",
                "place.switch | a,b | has one switch",
                "host.a.server.cores | x | CPUs",
                "host.a.colour | red | one of server.cores",
                "host.a.cores | many | CPUs",
                "launcher | ssh \"a | a quote is not closed"
            })
    void namesAWrongProperty(String name, String value, String cause) {
        Settings settings = Settings.empty().with("place.servers", "a").with(name, value);

        assertThatThrownBy(() -> new HostPlacement(settings).checkHosts(warning -> {}))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(name, cause);
    }

    @Property(tries = 30, seed = "1")
    void pathsAndArgumentsReachTheCommandAsText(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        Path root = Files.createTempDirectory("placement");
        Path home = root.resolve("h" + awkward(random));
        Path program = Files.createDirectories(home.resolve("bin")).resolve("ycsb");
        try {
            Files.writeString(program, "#!/bin/sh\nprintf '%s\\0' \"$@\"; cat\n");
            assertThat(program.toFile().setExecutable(true)).isTrue();
            List<String> arguments = List.of(awkward(random), "", awkward(random));
            RemoteHost host = new RemoteHost("local", List.of(), home.toString(), List.of(), Map.of(), List.of());

            Process shell = host.shell().start();
            shell.getOutputStream()
                    .write(host.controlledScript(arguments, new byte[] {1, 2, 3})
                            .getBytes(StandardCharsets.UTF_8));
            shell.getOutputStream().flush();

            assertThat(new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .endsWith("logged-in\n" + String.join("\0", arguments) + "\0AQID\n");
        } finally {
            for (Path made : List.of(program, home.resolve("bin"), home, root)) {
                Files.deleteIfExists(made);
            }
        }
    }

    private static String awkward(Random random) {
        return random.ints(8, 0, AWKWARD.length())
                .mapToObj(i -> "" + AWKWARD.charAt(i))
                .collect(Collectors.joining());
    }
}
