package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A real Redis or memcached on a free port of loopback. Closing it kills it. */
record StoreProcess(RunningCommand process, int port) implements AutoCloseable {
    /** {@code {port}} in the options stands for its port. */
    static StoreProcess redis(Path folder, String options, Object... values) throws IOException {
        return start(
                folder,
                Map.of(),
                "redis-server --bind 127.0.0.1 --port {port} --appendonly no --dbfilename {port}.rdb " + options,
                values);
    }

    static StoreProcess memcached(Path folder, Map<String, String> environment, String options, Object... values)
            throws IOException {
        return start(
                folder,
                environment,
                "memcached -l 127.0.0.1 -p {port} -U 0 -u " + System.getProperty("user.name") + " " + options,
                values);
    }

    /** Makes a certificate for 127.0.0.1 that is its own authority, as {@code cert.pem} and {@code key.pem}. */
    static void makeCertificate(Path folder) {
        assumeInstalled("openssl");
        Launch.of(Cli.arguments(
                        "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
                                + " -keyout key.pem -out cert.pem"))
                .in(folder)
                .run()
                .exits(0);
    }

    /** Skips the test if it is not, and otherwise returns its path. */
    static String assumeInstalled(String program) {
        Optional<Path> found = Stream.of((System.getenv("PATH") + ":/usr/sbin").split(":", -1))
                .map(directory -> Path.of(directory, program))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(found.isPresent(), program + " is not installed");
        return found.orElseThrow().toString();
    }

    static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    private static StoreProcess start(Path folder, Map<String, String> environment, String words, Object... values)
            throws IOException {
        assumeInstalled(words.split(" ", 2)[0]);
        int port = freePort();
        Launch launch = Launch.of(Cli.arguments(words.strip().replace("{port}", "" + port), values))
                .in(folder);
        environment.forEach(launch::environment);
        RunningCommand process = launch.start();
        Polling.await().ignoreExceptions().until(() -> {
            if (process.isAlive()) {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
            }
            return true;
        });
        assertThat(process.isAlive())
                .withFailMessage(() -> process.finish().printed())
                .isTrue();
        return new StoreProcess(process, port);
    }

    @Override
    public void close() {
        process.close();
    }
}
