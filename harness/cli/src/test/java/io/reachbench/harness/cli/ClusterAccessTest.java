package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.api.Settings;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.config.Catalog;
import io.reachbench.net.Address;
import io.reachbench.net.Transport;
import io.reachbench.net.auth.MessageAuthenticator;
import io.reachbench.net.auth.Token;
import io.reachbench.protocol.batch.Frame;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.runtime.threads.Host;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clusters on loopback, with default settings, and callers who have the cluster file but not the token. */
class ClusterAccessTest {
    @TempDir
    Path folder;

    @AutoClose
    private LoopbackCluster cluster;

    @BeforeEach
    void writeTheClusterFile() throws IOException {
        cluster = new LoopbackCluster(
                folder.resolve("cluster"), "servers=1", "datadir=data", "recordcount=20", "fieldcount=1");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"farreach", "direct", "unreplicated"})
    void onlyACallerWithTheTokenIsServed(String binding) throws Exception {
        cluster.write("binding=" + binding, cluster.metricsPortLine());
        assertThat(cluster.run("cluster status").exits(1).out()).contains("down");
        cluster.run("cluster up").exits(0);
        Path token = folder.resolve("cluster.run/token");
        assertThat(permissions(folder.resolve("cluster.run"))).isEqualTo("rwx------");
        assertThat(permissions(token)).isEqualTo("rw-------");
        assertThat(permissions(folder.resolve("data/server-000"))).isEqualTo("rwx------");
        assertThat(cluster.run("load {}", binding).exits(0).out()).contains("[INSERT], Return=OK, 20");

        String forMetrics =
                Files.readString(folder.resolve("cluster.run/metrics-token")).strip();
        assertThat(cluster.get("/metrics", "none").statusCode()).isEqualTo(401);
        assertThat(cluster.get("/metrics", forMetrics).statusCode()).isEqualTo(200);

        if (!binding.equals("farreach")) {
            assertNoBatchIsServed(cluster.read().plan().sites().get(0).address());
        }

        Files.delete(token);
        assertThat(cluster.run("run {}", binding).exits(1).err()).contains("refused a caller without a token");
        Files.writeString(token, forMetrics);
        assertThat(cluster.run("run {}", binding).exits(2).err()).contains("refused the token");
        if (binding.equals("farreach")) {
            cluster.run("snapshot save {}", folder.resolve("dump")).exits(2);
            assertThat(folder.resolve("dump")).doesNotExist();
        }
    }

    @Test
    void eachRunWithoutAClusterHasATokenOfItsOwn() {
        Supplier<String> token =
                () -> Host.start(Settings.empty(), host -> host.udp().token().secret());

        assertThat(token.get()).isNotEmpty().isNotEqualTo(token.get());
    }

    @Test
    void aTokenThatEveryoneCanReadIsClosedToThem() throws IOException {
        cluster.write("binding=direct", "token.file=secret");
        Path token = Files.writeString(folder.resolve("secret"), "0123456789abcdef");
        Files.setPosixFilePermissions(token, PosixFilePermissions.fromString("rw-r--r--"));
        List<String> warnings = new ArrayList<>();

        ClusterFile.read(cluster.path(), Catalog.installed(), warnings::add).makeTokenIfMissing();

        assertThat(permissions(token)).isEqualTo("rw-r-----");
        assertThat(warnings).singleElement().asString().contains("could read");
    }

    /** Asks for a session as any client first does, and then answers the challenge without a seal. */
    private static void assertNoBatchIsServed(long server) throws IOException {
        try (DatagramSocket socket = new DatagramSocket(Address.toSocketAddress(Address.LOOPBACK))) {
            socket.connect(Address.toSocketAddress(server));
            socket.setSoTimeout(20_000);
            List<byte[]> open = new ArrayList<>();
            new Frame()
                    .start(Frame.OPEN, 0, 0, 1, 1)
                    .send(new Bytes(), server, (to, data, offset, length) -> open.add(Arrays.copyOf(data, length)));

            byte[] challenge = exchange(socket, open.get(0));
            assertThat(new Frame().parse(challenge, challenge.length)).isFalse();
            challenge[0] = MessageCodec.encode(0, new Message.Done())[0];
            Message unsealed = MessageCodec.decode(challenge, challenge.length - 16);
            byte[] refusal = exchange(socket, MessageCodec.encode(0, new Message.Proof((Message.Challenge) unsealed)));
            assertThat(new MessageAuthenticator(Token.NONE).open(refusal, refusal.length))
                    .isEqualTo(MessageAuthenticator.REFUSAL);

            byte[] again = exchange(socket, open.get(0));
            assertThat(new Frame().parse(again, again.length)).isFalse();
        }
    }

    private static byte[] exchange(DatagramSocket socket, byte[] request) throws IOException {
        socket.send(new DatagramPacket(request, request.length));
        DatagramPacket reply = new DatagramPacket(new byte[Transport.MAX_DATAGRAM], Transport.MAX_DATAGRAM);
        socket.receive(reply);
        return Arrays.copyOf(reply.getData(), reply.getLength());
    }

    private static String permissions(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
