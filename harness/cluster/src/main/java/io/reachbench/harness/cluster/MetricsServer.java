package io.reachbench.harness.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.net.Address;
import io.reachbench.net.auth.Token;
import io.reachbench.runtime.cluster.Site;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Serves one process's roles at {@code /metrics}, in Prometheus's text format, and at {@code /health}. It asks them as any
 * client would, so a role whose loop is stuck is not healthy.
 */
public final class MetricsServer implements AutoCloseable {
    private static final int MAX_PORT = 65_535;
    private static final int BACKLOG = 16;
    private static final int THREADS = 2;
    private static final String BEARER = "Bearer ";
    private static final String TOKEN_FILE = "metrics-token";

    private final ClusterFile file;
    private final List<Site> sites;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

    static {
        // These bound the executor's queue too, since a connection has one request at a time.
        System.setProperty("jdk.httpserver.maxConnections", "64");
        System.setProperty("sun.net.httpserver.maxReqTime", "10");
        System.setProperty("sun.net.httpserver.maxRspTime", "10");
    }

    private MetricsServer(ClusterFile file, List<Site> sites, long address) {
        this.file = file;
        this.sites = sites;
        try {
            server = HttpServer.create(Address.toSocketAddress(address), BACKLOG);
        } catch (IOException e) {
            throw new RunFailedException(
                    "cannot serve metrics on TCP " + Address.text(address) + " (see metrics.port): " + e.getMessage(),
                    e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    /** Null unless the file asks for metrics. */
    public static @Nullable MetricsServer start(ClusterFile file, List<Site> sites) {
        return addressOf(file, sites.get(0))
                .map(address -> new MetricsServer(file, sites, address))
                .orElse(null);
    }

    /** Where the process whose first role is {@code first} serves them, if the file asks for that. */
    static Optional<Long> addressOf(ClusterFile file, Site first) {
        int port = file.settings().get(ClusterSettings.METRICS_PORT);
        return port == 0
                ? Optional.empty()
                : Optional.of(Address.of(
                        Address.ip(first.address()), port + file.plan().sites().indexOf(first)));
    }

    /** HTTP shows a bearer token in clear, so scrapers get one that opens nothing but the metrics. */
    static void writeToken(ClusterFile file) {
        if (file.settings().get(ClusterSettings.METRICS_PORT) != 0) {
            new TokenFile(file.runDirectory().resolve(TOKEN_FILE)).write(tokenOf(file));
        }
    }

    private static Token tokenOf(ClusterFile file) {
        return file.token().derive("metrics");
    }

    static void requirePorts(Settings settings, List<Site> sites) {
        if (settings.get(ClusterSettings.METRICS_PORT) + sites.size() - 1 > MAX_PORT) {
            throw new BadInputException(settings.describe(ClusterSettings.METRICS_PORT)
                    + ": this leaves no port for each of " + sites.size() + " roles");
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            String shown =
                    Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "");
            if (!exchange.getRequestMethod().equals("GET")) {
                exchange.getResponseHeaders().set("Allow", "GET");
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_BAD_METHOD, -1);
            } else if (path.equals("/health")) {
                Optional<String> obstacle = census().obstacle();
                send(
                        exchange,
                        obstacle.isEmpty() ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE,
                        obstacle.orElse("ready") + "\n");
            } else if (!path.equals("/metrics")) {
                send(exchange, HttpURLConnection.HTTP_NOT_FOUND, "there are /metrics and /health\n");
            } else if (admits(shown.startsWith(BEARER) ? shown.substring(BEARER.length()) : "")) {
                send(exchange, HttpURLConnection.HTTP_OK, Exposition.of(census()));
            } else {
                exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
                send(
                        exchange,
                        HttpURLConnection.HTTP_UNAUTHORIZED,
                        "this needs " + TOKEN_FILE + " of the cluster's rundir as a bearer token\n");
            }
        }
    }

    private boolean admits(String shown) {
        return tokenOf(file).admits(shown) || file.token().admits(shown);
    }

    private ClusterStatus census() {
        return ClusterStatus.take(file, sites, ClusterStatus.PATIENCE);
    }

    private static void send(HttpExchange exchange, int status, String text) throws IOException {
        byte[] body = text.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }
}
