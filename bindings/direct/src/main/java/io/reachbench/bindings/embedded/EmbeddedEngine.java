package io.reachbench.bindings.embedded;

import io.reachbench.api.Deployment;
import io.reachbench.api.Engine;
import io.reachbench.api.Role;
import io.reachbench.api.Session;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.runtime.threads.CountedRole;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.OpenStorage;
import io.reachbench.runtime.topology.ServerStorage;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.rack.Copies;
import io.reachbench.server.rack.HolderList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The open engine, which gives each client thread a handle of its own. */
final class EmbeddedEngine implements Deployment {
    private static final int STRIPES = 4096;

    private final ServerStorage storage;
    private final Host host;
    private final Engine engine;
    private final SynchronizedEngine synchronizedEngine;
    private final boolean alone;
    private final List<Object> stripes;
    private final EmbeddedScans scans;
    private final Counters counters = new Counters();

    EmbeddedEngine(ServerStorage storage, Host host, Consumer<String> warnings) {
        this.storage = storage;
        this.host = host;
        engine = Objects.requireNonNull(
                OpenStorage.open(storage, host, List.of(0), List.of()).engines().get(0));
        new HolderList(engine).requireEmpty();
        new Copies(engine).requireEmpty();
        synchronizedEngine = new SynchronizedEngine(engine);
        // Reported as 0 until a session connects.
        counters.declare(Metrics.REQUESTS);
        alone = storage.settings().get(DriverSettings.THREADS) == 1;
        scans = new EmbeddedScans(alone);
        host.onClose(() -> scans.removeTombstones(engine));
        // With one field, every write replaces the whole record and none reads first.
        boolean merges = !alone && storage.dataset().fieldNames().size() != 1;
        stripes = Stream.generate(Object::new).limit(merges ? STRIPES : 0).toList();
        if (!alone) {
            engine.share()
                    .ifPresentOrElse(
                            Engine::close,
                            () -> warnings.accept(storage.settings().describe(ServerSettings.ENGINE)
                                    + " serves one thread at a time, so the threads take turns."));
        }
    }

    @Override
    public Session connect(int thread, int window) {
        int group = Math.min(window, storage.settings().get(ServerSettings.BATCH));
        List<String> fields = storage.dataset().fieldNames();
        if (alone && thread == 0) {
            // An engine that was never shared takes no locks.
            return new EmbeddedSession(engine, () -> {}, fields, stripes, scans, group, counters);
        }
        Engine handle = engine.share().orElse(synchronizedEngine);
        return new EmbeddedSession(handle, handle::close, fields, stripes, scans, group, counters);
    }

    @Override
    public List<Role> roles() {
        return List.of(new CountedRole(Role.SERVER, 0, List.of(engine::counters, counters::read)));
    }

    @Override
    public void close() {
        host.close();
    }
}
