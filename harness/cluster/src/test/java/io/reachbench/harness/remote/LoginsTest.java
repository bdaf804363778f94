package io.reachbench.harness.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Launchers that are scripts, and turn logins away as a default sshd does. */
class LoginsTest {
    private static final String RESET =
            "echo 'kex_exchange_identification: read: Connection reset by peer' >&2; exit 255";

    @TempDir
    Path home;

    @BeforeEach
    void install() throws IOException {
        Path program = Files.createDirectories(home.resolve("bin")).resolve("ycsb");
        Files.writeString(
                program,
                "#!/bin/sh\nprintf '%s\\n' " + ShellWords.quote(RemoteJson.line(RemoteBuild.current())) + "\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
    }

    @Test
    void fewerThanTenLoginsAreUnderWayAtOnce() throws IOException {
        Files.createDirectory(home.resolve("pending"));
        String sshd = ": >pending/$$; sleep 0.3; n=$(ls pending | wc -l); rm pending/$$;"
                + " if [ $n -ge 10 ]; then : >crowded; " + RESET + "; fi";
        List<RemoteHost> hosts =
                IntStream.range(0, 24).mapToObj(i -> host("h" + i, sshd)).toList();

        assertThat(HostCheck.of(hosts, () -> false)).hasSize(24);
        assertThat(home.resolve("crowded")).doesNotExist();
    }

    @Test
    void aCommandIsStartedAgainAfterAReset() {
        assertThat(HostCheck.of(List.of(resetTwice()), () -> false)).containsOnlyKeys("a");
        assertThat(home.resolve("tries")).content().hasLineCount(3);
    }

    @Test
    void aRoleIsStartedAgainAfterAReset() throws IOException {
        Path log = Files.writeString(home.resolve("log"), Logins.GREET);

        ChildProcess launcher = new RemoteControlPipe(home.resolve("pipe"))
                .start(
                        resetTwice(),
                        List.of(),
                        new byte[1],
                        false,
                        command -> ChildProcess.start(
                                "a role",
                                command.redirectErrorStream(true)
                                        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))));

        assertThat(launcher.exitStatus()).isZero();
        assertThat(log).content().containsOnlyOnce("reachbench Build");
    }

    @Test
    void aWrongKeyIsNotTriedAgainAndNoMoreHostsAreAsked() throws IOException {
        String sshd = "echo >>tries; echo 'Permission denied (publickey).' >&2; exit 255";
        List<RemoteHost> hosts =
                IntStream.range(0, 24).mapToObj(i -> host("h" + i, sshd)).toList();

        assertThatThrownBy(() -> HostCheck.of(hosts, () -> false)).hasMessageContaining("Permission denied");
        assertThat(Files.readAllLines(home.resolve("tries"))).hasSizeBetween(1, 6);
    }

    @Test
    void aCommandThatHasBegunIsNeverRunTwice() throws IOException {
        Files.writeString(home.resolve("bin/ycsb"), "#!/bin/sh\necho >>tries; " + RESET);

        assertThatThrownBy(() -> HostCheck.of(List.of(host("a", ":")), () -> false))
                .hasMessageContaining("reset");
        assertThat(home.resolve("tries")).content().hasLineCount(1);
    }

    private RemoteHost resetTwice() {
        return host("a", "echo >>tries; if [ $(wc -l <tries) -le 2 ]; then " + RESET + "; fi");
    }

    private RemoteHost host(String name, String login) {
        List<String> launcher = List.of("sh", "-c", "cd \"$0\"; " + login + "; exec \"$@\"", home.toString());
        return new RemoteHost(name, launcher, home.toString(), List.of(), Map.of(), List.of());
    }
}
