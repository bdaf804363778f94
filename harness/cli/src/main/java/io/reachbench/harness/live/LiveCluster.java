package io.reachbench.harness.live;

import io.reachbench.api.Binding;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.Progress;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.FreePorts;
import io.reachbench.harness.cluster.RoleProcess;
import io.reachbench.harness.cluster.Shutdown;
import io.reachbench.harness.cluster.Startup;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.experiment.Observer;
import io.reachbench.harness.experiment.ScratchDirectory;
import io.reachbench.net.Address;
import io.reachbench.net.cluster.Replicas;
import io.reachbench.net.cluster.Site;
import io.reachbench.server.ServerSettings;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/** A cluster in a temporary directory, on free ports. Closing it leaves no process and no file. */
final class LiveCluster implements AutoCloseable {
    /** For the roles that are not servers, and for relays. */
    private static final int SPARE_PORTS = 16;

    private final ScratchDirectory scratch;
    private final Catalog catalog;
    private final Observer observer;
    private final List<Relay> relays = new ArrayList<>();
    private final Properties properties;
    private ClusterFile file;
    private List<RoleProcess> processes = List.of();

    LiveCluster(Binding binding, Settings settings, Catalog catalog, Observer observer) {
        this.catalog = catalog;
        this.observer = observer;
        Path place = settings.isSet(ServerSettings.DATADIR)
                ? settings.get(ServerSettings.DATADIR)
                : Path.of(System.getProperty("java.io.tmpdir"));
        scratch = new ScratchDirectory(place, observer::warn);
        try {
            properties = properties(binding, settings);
            ClusterFile plain = write();
            file = plain.replicas().isPresent() ? withRelays(plain.plan().sites()) : plain;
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
        if (properties.putIfAbsent(name, value) == null) {
            killAll();
            file = write();
            up();
        }
    }

    /** Starts what is not running. The roles end with this process even if it is killed. */
    void up() {
        processes = Startup.up(file, Optional.of(ProcessHandle.current().pid()), new Quiet(observer));
    }

    List<RoleProcess> processes() {
        return processes;
    }

    /** The next restart would hide a role that has died of its own accord. */
    void requireAllAlive() {
        for (RoleProcess process : processes) {
            if (!process.isAlive()) {
                throw new RunFailedException(process + " ended without being killed: " + process.lastWords());
            }
        }
    }

    /** Stops, or restores, all traffic between one replica and the others. Clients still reach it. */
    void setCutOff(Site replica, boolean cut) {
        relays.stream().filter(relay -> relay.touches(replica)).forEach(relay -> relay.setCut(cut));
    }

    void killAll() {
        Shutdown.kill(file.path(), catalog);
    }

    @Override
    public void close() {
        try (scratch) {
            killAll();
        } finally {
            relays.forEach(Relay::close);
        }
    }

    /** Routes each replica's way to each other one through a relay, on the ports after the replicas' own. */
    private ClusterFile withRelays(List<Site> replicas) {
        long last = replicas.get(replicas.size() - 1).address();
        for (Site from : replicas) {
            for (Site to : replicas) {
                if (!from.equals(to)) {
                    long address = Address.of(Address.ip(last), Address.port(last) + 1 + relays.size());
                    relays.add(Relay.open(address, from, to));
                    properties.put(Replicas.linkProperty(from.index(), to.index()), Address.text(address));
                }
            }
        }
        return write();
    }

    private static Properties properties(Binding binding, Settings settings) {
        Properties properties = new Properties();
        properties.putAll(settings.asMap());
        // A path in a cluster file is taken from that file's directory, and these are from the caller's.
        for (Setting<?> setting : Catalog.declaredFor(binding)) {
            ClusterFile.pathIn(settings.get(setting))
                    .ifPresent(path ->
                            properties.put(setting.name(), path.toAbsolutePath().toString()));
        }
        properties.keySet().removeIf(name -> name.toString().matches("host|rundir|address\\..*"));
        properties.put("binding", binding.name());
        properties.put("datadir", "data");
        properties.put("port", "" + FreePorts.find(settings.get(ServerSettings.SERVERS) + SPARE_PORTS));
        return properties;
    }

    private ClusterFile write() {
        Path path = scratch.path().resolve("cluster");
        try (Writer out = Files.newBufferedWriter(path)) {
            properties.store(out, null);
        } catch (IOException e) {
            throw new RunFailedException("cannot write " + path + ": " + e.getMessage(), e);
        }
        return ClusterFile.read(path, catalog, warning -> {});
    }

    private record Quiet(Observer user) implements Observer {
        @Override
        public void step(String what) {}

        @Override
        public void progress(Progress progress) {}

        @Override
        public void warn(String sentence) {
            user.warn(sentence);
        }

        @Override
        public boolean stopRequested() {
            return user.stopRequested();
        }
    }
}
