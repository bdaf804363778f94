package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bundled binding against real servers. */
@Tag("slow")
class MemcachedTest {
    private static final String CHECKED =
            " -p dataintegrity=true -p recordcount=100 -p insertorder=ordered -p operationcount=2000";

    @TempDir
    Path folder;

    @Test
    void everyWorkloadWithoutScansPassesOnRecordsInYcsbsLayout() throws IOException {
        try (StoreProcess one = StoreProcess.memcached(folder, Map.of(), "");
                StoreProcess two = StoreProcess.memcached(folder, Map.of(), "")) {
            String at = CHECKED + " -p memcached.hosts=127.0.0.1:" + one.port() + ",127.0.0.1:" + two.port();
            ycsb("load memcached -P workloads/workloada" + at).exits(0);
            for (String key : List.of("usertable-user7", "usertable-user8")) {
                assertThat(get(key.hashCode() % 2 == 0 ? one : two, key))
                        .startsWith("{\"field0\":\"" + key.substring(10) + ":field0:");
            }
            for (String workload : List.of("a -threads 4", "a -p writeallfields=true", "b", "c", "f", "d")) {
                assertThat(ycsb("run memcached" + at + " -P workloads/workload" + workload)
                                .exits(0)
                                .out())
                        .contains("[OUTCOMES], Completed, 2000")
                        .doesNotContain("NOT_FOUND");
            }
            assertThat(ycsb("run memcached -P workloads/workloade" + at)
                            .exits(1)
                            .err())
                    .contains("memcached has no scans");
            assertThat(ycsb("load memcached -p table=" + "t".repeat(250) + at)
                            .exits(1)
                            .err())
                    .contains("keys of up to 250 bytes");
        }
    }

    @Test
    void updatesOfOneRecordFromSeveralThreadsLoseNoField() throws IOException {
        try (StoreProcess server = StoreProcess.memcached(folder, Map.of(), "")) {
            String at = " -p recordcount=1 -p insertorder=ordered -p fieldcount=300 -p memcached.hosts=127.0.0.1:"
                    + server.port();
            ycsb("load memcached -p fieldlength=1" + at).exits(0);
            String updates =
                    "run memcached -p fieldlength=9 -p readproportion=0 -p updateproportion=1 -p operationcount=400 -threads 4 -p seed=1";
            assertThat(ycsb(updates + at).exits(0).row("[CLIENT], Retries")).isPositive();
            // With one seed, a second run writes the same fields. It would add any that the first had lost.
            List<String> updated = longFields(server);
            ycsb(updates + at).exits(0);
            assertThat(longFields(server)).hasSizeGreaterThan(150).isEqualTo(updated);
        }
    }

    @Test
    void aLoadThatDoesNotFitSaysSo() throws IOException {
        try (StoreProcess server = StoreProcess.memcached(folder, Map.of(), "-m 2")) {
            assertThat(ycsb("load memcached -p recordcount=10000 -p window=1 -p memcached.hosts=127.0.0.1:"
                                    + server.port())
                            .err())
                    .contains("memcached evicted");
        }
    }

    @Test
    void aLoginOverTlsWorksAndEachMistakeIsNamed() throws IOException {
        StoreProcess.makeCertificate(folder);
        Path users = folder.resolve("sasldb");
        Launch.of(Cli.arguments(
                        "{} -p -c -a memcached -f {} reader", StoreProcess.assumeInstalled("saslpasswd2"), users))
                .input(Files.writeString(folder.resolve("password"), "hunter2"))
                .run()
                .exits(0);
        Files.writeString(folder.resolve("memcached.conf"), "mech_list: plain\nsasldb_path: " + users + "\n");
        try (StoreProcess server = StoreProcess.memcached(
                folder,
                Map.of("SASL_CONF_PATH", folder.toString()),
                "-S -Z -o ssl_chain_cert=cert.pem,ssl_key=key.pem")) {
            String load = "load memcached -p recordcount=10 -p memcached.tls=true -p memcached.tls.ca="
                    + folder.resolve("cert.pem") + " -p memcached.hosts=127.0.0.1:" + server.port();
            String login = load + " -p memcached.username=reader -p memcached.password=";
            assertThat(ycsb(login + "hunter2").exits(0).out()).contains("Return=OK, 10");
            assertThat(ycsb(login + "wrong").exits(1).err())
                    .contains("refused memcached.username or memcached.password");
            assertThat(ycsb(load).exits(1).err()).contains("needs a password");
            server.process().kill();
            assertThat(ycsb(load).exits(1).err()).contains("cannot reach memcached at 127.0.0.1:" + server.port());
        }
    }

    @Test
    void eachStoreOnTheOthersPortIsNamed() throws IOException {
        try (StoreProcess memcached = StoreProcess.memcached(folder, Map.of(), "");
                StoreProcess redis = StoreProcess.redis(folder, "")) {
            assertThat(ycsb("load redis -p recordcount=1 -p redis.port=" + memcached.port())
                            .exits(1)
                            .err())
                    .contains("Is that the port of redis");
            assertThat(
                            ycsb("load memcached -p recordcount=1 -p memcached.opTimeoutMillis=500 -p memcached.hosts=127.0.0.1:"
                                            + redis.port())
                                    .exits(1)
                                    .err())
                    .contains("Is that the port of memcached");
        }
    }

    private static List<String> longFields(StoreProcess server) throws IOException {
        JsonNode record = new ObjectMapper().readTree(get(server, "usertable-user0"));
        assertThat(record).hasSize(300);
        return record.properties().stream()
                .filter(field -> field.getValue().asText().length() == 9)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** In the text protocol, as YCSB's binding asks. */
    private static String get(StoreProcess server, String key) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            socket.getOutputStream().write(("get " + key + "\r\n").getBytes(UTF_8));
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            assertThat(in.readLine()).startsWith("VALUE " + key + " 0 ");
            return in.readLine();
        }
    }
}
