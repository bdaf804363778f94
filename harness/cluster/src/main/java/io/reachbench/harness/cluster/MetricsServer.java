package io.reachbench.harness.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.prometheus.metrics.exporter.httpserver.MetricsHandler;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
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
 * Serves one process's roles at {@code /metrics}, through the Prometheus client library, and at {@code /health}. It
 * asks them as any client would, so a role whose loop is stuck is not healthy.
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
    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final MetricsHandler scrapes = new MetricsHandler(registry);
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
        registry.register((MultiCollector) () -> PrometheusMetrics.of(status()));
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
            String authorization =
                    Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "");
            if (!exchange.getRequestMethod().equals("GET")) {
                exchange.getResponseHeaders().set("Allow", "GET");
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_BAD_METHOD, -1);
            } else if (path.equals("/health")) {
                Optional<String> problem = status().notReadyReason();
                send(
                        exchange,
                        problem.isEmpty() ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE,
                        problem.orElse("ready") + "\n");
            } else if (!path.equals("/metrics")) {
                send(exchange, HttpURLConnection.HTTP_NOT_FOUND, "there are /metrics and /health\n");
            } else if (admits(authorization.startsWith(BEARER) ? authorization.substring(BEARER.length()) : "")) {
                scrapes.handle(exchange);
            } else {
                exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
                send(
                        exchange,
                        HttpURLConnection.HTTP_UNAUTHORIZED,
                        "this needs " + TOKEN_FILE + " of the cluster's rundir as a bearer token\n");
            }
        }
    }

    private boolean admits(String token) {
        return tokenOf(file).admits(token) || file.token().admits(token);
    }

    private ClusterStatus status() {
        return ClusterStatus.take(file, sites, ClusterStatus.TIMEOUT);
    }

    private static void send(HttpExchange exchange, int status, String text) throws IOException {
        byte[] body = text.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "text/plain;  charset=utf-8");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }
}
