package io.reachbench.harness.verify.live;

import io.reachbench.api.Binding;
import io.reachbench.api.Settings;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.ClusterStatus;
import io.reachbench.harness.cluster.FreePorts;
import io.reachbench.harness.cluster.ProcessRuntime;
import io.reachbench.harness.cluster.RoleProcess;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.ScratchDirectory;
import io.reachbench.net.Address;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.threads.ClientSocket;
import io.reachbench.runtime.topology.Replication;
import io.reachbench.server.ServerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A cluster of this command's own, with new data. Closing it leaves no process and no file. */
final class LiveCluster implements AutoCloseable {
    /** For the roles that are not servers, and for relays. */
    private static final int SPARE_PORTS = 16;

    private final Binding binding;
    private final ProcessRuntime runtime;
    private final ScratchDirectory scratch;
    private final List<Relay> relays = new ArrayList<>();
    private Settings settings;
    private ClusterFile file;
    private List<RoleProcess> processes = List.of();

    LiveCluster(Binding binding, Settings given, ProcessRuntime runtime, RunObserver observer) {
        this.binding = binding;
        this.runtime = runtime;
        settings = runtime.withDataOnHosts(given);
        if (runtime.fileSettings().asMap().isEmpty()) {
            int port = FreePorts.find(settings.get(ServerSettings.SERVERS) + SPARE_PORTS);
            settings = settings.without(Addresses.HOST).with(Addresses.PORT.name(), "" + port);
        }
        Path place = settings.isSet(ServerSettings.DATADIR)
                ? settings.get(ServerSettings.DATADIR)
                : Path.of(System.getProperty("java.io.tmpdir"));
        scratch = new ScratchDirectory(place, observer::warn);
        try {
            ClusterFile plain = runtime.write(binding, settings, scratch.path());
            file = plain.plan().replicas().isPresent() ? withRelays(plain.plan().sites()) : plain;
        } catch (RuntimeException e) {
            relays.forEach(Relay::close);
            scratch.close();
            throw e;
        }
    }

    ClusterFile file() {
        return file;
    }

    /** Kills every role and starts it with one more property, unless the file sets that already. */
    void restartWith(String name, String value) {
        if (!settings.asMap().containsKey(name)) {
            killAll();
            settings = settings.with(name, value);
            file = runtime.write(binding, settings, scratch.path());
            up();
        }
    }

    /** Starts what is not running. */
    void up() {
        processes = runtime.up(file);
    }

    List<RoleProcess> processes() {
        return processes;
    }

    /** The next restart would hide a role that has crashed. */
    void requireAllAlive() {
        processes.forEach(RoleProcess::requireAlive);
    }

    /** Stops, or restores, all traffic between one replica and the others. Clients still reach it. */
    void setCutOff(Site replica, boolean cut) {
        relays.stream().filter(relay -> relay.touches(replica)).forEach(relay -> relay.setCut(cut));
    }

    /** For a failure: says what keeps the roles from serving, and copies their logs to where they outlast this. */
    String postMortem() {
        String state = ClusterStatus.take(file)
                .notReadyReason()
                .map(problem -> "At the end, " + problem + ". ")
                .orElse("");
        try (Stream<Path> files = Files.list(file.runDirectory())) {
            Path kept = Files.createTempDirectory("reachbench-logs-");
            for (Path log :
                    files.filter(each -> each.toString().endsWith(".log")).toList()) {
                Files.copy(log, kept.resolve(log.getFileName()));
            }
            return state + "The roles' logs are kept in " + kept;
        } catch (IOException e) {
            return state + "The roles' logs could not be kept: " + e;
        }
    }

    void killAll() {
        runtime.kill(file);
    }

    @Override
    public void close() {
        try (scratch) {
            killAll();
            runtime.discard(binding, settings, scratch.path());
        } finally {
            relays.forEach(Relay::close);
        }
    }

    /** Routes each replica's traffic to each other one through a relay here, on the ports after the replicas' own. */
    private ClusterFile withRelays(List<Site> replicas) {
        long last = replicas.get(replicas.size() - 1).address();
        int here = Address.ip(ClientSocket.facing(last));
        for (Site from : replicas) {
            for (Site to : replicas) {
                if (!from.equals(to)) {
                    long address = Address.of(here, Address.port(last) + 1 + relays.size());
                    relays.add(Relay.open(address, from, to));
                    settings = settings.with(
                            "address." + Replication.link(from.index(), to.index()), Address.text(address));
                }
            }
        }
        return runtime.write(binding, settings, scratch.path());
    }
}
