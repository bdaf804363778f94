package io.reachbench.bmv2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.reachbench.bmv2.ThriftClient.Sequence;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks the bytes of Thrift's binary protocol, which BMv2 expects, against a mock server. */
class ThriftClientTest {
    private static final String CALL = "80010001";
    private static final String REPLY = "80010002 00000001 6d 00000000";
    private static final String EXCEPTION = "80010003 00000001 6d 00000000";

    private ServerSocket listener;
    private ThriftClient client;
    private Socket server;

    @BeforeEach
    void connect() throws Exception {
        listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        client = new ThriftClient(listener.getInetAddress().getHostAddress(), listener.getLocalPort());
        server = listener.accept();
    }

    @AfterEach
    void close() throws IOException {
        client.close();
        server.close();
        listener.close();
    }

    /** The answers wait in the socket until they are asked for. Nothing follows them. */
    private void answer(String hex) throws IOException {
        server.getOutputStream().write(HexFormat.of().parseHex(hex.replace(" ", "")));
        server.shutdownOutput();
    }

    private void assertSent(String... hex) throws IOException {
        client.close();
        assertThat(HexFormat.of().formatHex(server.getInputStream().readAllBytes()))
                .isEqualTo(String.join("", hex).replace(" ", ""));
    }

    private static String text(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return "%08x".formatted(bytes.length) + HexFormat.of().formatHex(bytes);
    }

    @Test
    void addsAnEntryAndReadsItsHandle() throws Exception {
        answer(REPLY + "0a 0000 0000000100000002 00");
        Map<Integer, Object> range = new TreeMap<>(Map.of(1, new byte[] {0, 1}, 2, new byte[] {-1, -1}));
        Sequence key = new Sequence(TType.STRUCT, List.of(new TreeMap<>(Map.of(1, 4, 6, range))));
        Sequence data = new Sequence(TType.STRING, List.of(new byte[] {7}, new byte[0]));

        assertThat(client.call("standard:bm_mt_add_entry", 0, "I.tablé", key, "I.set", data, Map.of(1, 1)))
                .isEqualTo(Map.of(0, 0x100000002L));
        assertSent(
                CALL + text("standard:bm_mt_add_entry") + "00000000",
                "08 0001 00000000",
                "0b 0002" + text("I.tablé"),
                "0f 0003 0c 00000001 08 0001 00000004 0c 0006 0b 0001 00000002 0001 0b 0002 00000002 ffff 00 00",
                "0b 0004" + text("I.set"),
                "0f 0005 0b 00000002 00000001 07 00000000",
                "0c 0006 08 0001 00000001 00",
                "00");
    }

    @Test
    void callsFollowEachOtherOnOneConnection() throws Exception {
        answer(REPLY + "00" + REPLY + "08 0000 ffffffff 00");
        assertThat(client.call("standard:bm_mt_delete_entry", 0x100000002L)).isEmpty();
        assertThat(client.call("m", new Sequence(TType.STRING, List.of()))).isEqualTo(Map.of(0, -1));
        assertSent(
                CALL + text("standard:bm_mt_delete_entry") + "00000000 0a 0001 0000000100000002 00",
                CALL + text("m") + "00000000 0f 0001 0b 00000000 00");
    }

    @Test
    void aDeclaredExceptionIsFieldOneOfTheAnswer() throws Exception {
        answer(REPLY + "0c 0001 08 0001 00000011 00 00");
        assertThat(client.call("m")).isEqualTo(Map.of(1, Map.of(1, 17)));
    }

    @Test
    void anApplicationExceptionGivesItsMessageAndLeavesTheConnectionUsable() throws Exception {
        answer(EXCEPTION + "0b 0001" + text("Unknown service") + "08 0002 00000001 00" + REPLY + "00");
        assertThatThrownBy(() -> client.call("s:m"))
                .isInstanceOf(TException.class)
                .hasMessage("s:m failed: Unknown service");
        assertThat(client.call("m")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "8001",
                REPLY,
                REPLY + "08 0000 00",
                REPLY + "0b 0000 ffffffff",
                REPLY + "02 0000 01 00",
                "48545450 2f312e31"
            })
    void aTruncatedOrMalformedAnswerIsAnError(String hex) throws IOException {
        answer(hex);
        assertThatThrownBy(() -> client.call("m")).isInstanceOf(TException.class);
    }

    @Test
    void aTextOverTheLimitIsRefusedBeforeItIsRead() throws IOException {
        answer(REPLY + "0b 0000 00010001");
        assertThatThrownBy(() -> client.call("m"))
                .isInstanceOf(TException.class)
                .hasMessageContaining("65537");
    }

    @Property(seed = "1", tries = 200)
    void aDamagedAnswerIsReadOrIsAnError(@ForAll long seed) throws Exception {
        byte[] reply = HexFormat.of()
                .parseHex((REPLY + "0c 0001 08 0001 00000011 0b 0002 00000001 41 00 00").replace(" ", ""));
        Random random = new Random(seed);
        reply[random.nextInt(reply.length)] = (byte) random.nextInt();
        connect();
        try {
            answer(HexFormat.of().formatHex(reply));
            Throwable thrown = catchThrowable(() -> client.call("m"));
            assertThat(thrown == null || thrown instanceof TException)
                    .as("%s", thrown)
                    .isTrue();
        } finally {
            close();
        }
    }
}
