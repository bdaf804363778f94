package io.reachbench.harness.speed;

import io.reachbench.api.RunFailedException;
import io.reachbench.process.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A Redis server of our own on loopback, which saves nothing. */
final class LocalRedis implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofSeconds(30);

    final int port;

    private final ChildProcess server;

    LocalRedis(Path directory) {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        } catch (IOException e) {
            throw new RunFailedException("cannot find a free port for Redis: " + e.getMessage(), e);
        }
        server = ChildProcess.start(
                "redis-server",
                new ProcessBuilder("redis-server", "--bind", "127.0.0.1", "--port", "" + port, "--save", "")
                        .directory(directory.toFile()));
        if (server.awaitExit(START_LIMIT, this::isReady) || !isReady()) {
            server.close();
            throw new RunFailedException(
                    "redis-server did not start: " + server.output().strip());
        }
    }

    /** Those of these programs that are not on the PATH. */
    static List<String> missing(String... programs) {
        List<String> path = List.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1));
        return Stream.of(programs)
                .filter(program -> path.stream().noneMatch(directory -> new File(directory, program).canExecute()))
                .toList();
    }

    private boolean isReady() {
        return server.output().contains("Ready to accept");
    }

    @Override
    public void close() {
        server.close();
    }
}
