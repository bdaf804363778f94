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
import io.reachbench.server.ServerSettings;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/** A cluster in a temporary directory, on free ports. Closing it leaves no process and no file. */
final class LiveCluster implements AutoCloseable {
    /** For the roles that are not servers. */
    private static final int SPARE_PORTS = 16;

    final ClusterFile file;

    private final ScratchDirectory scratch;
    private final Catalog catalog;
    private final Observer observer;
    private List<RoleProcess> processes = List.of();

    LiveCluster(Binding binding, Settings settings, Catalog catalog, Observer observer) {
        this.catalog = catalog;
        this.observer = observer;
        Path place = settings.isSet(ServerSettings.DATADIR)
                ? settings.get(ServerSettings.DATADIR)
                : Path.of(System.getProperty("java.io.tmpdir"));
        scratch = new ScratchDirectory(place, observer::warn);
        try {
            file = ClusterFile.read(write(binding, settings), catalog, warning -> {});
        } catch (RuntimeException e) {
            scratch.close();
            throw e;
        }
    }

    /** Starts what is not running. The roles end with this process even if it is killed. */
    void up() {
        processes = Startup.up(file, Optional.of(ProcessHandle.current().pid()), new Quiet(observer));
    }

    List<RoleProcess> processes() {
        return processes;
    }

    void killAll() {
        Shutdown.kill(file.path(), catalog);
    }

    @Override
    public void close() {
        try (scratch) {
            killAll();
        }
    }

    private Path write(Binding binding, Settings settings) {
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
        Path path = scratch.path().resolve("cluster");
        try (Writer out = Files.newBufferedWriter(path)) {
            properties.store(out, null);
        } catch (IOException e) {
            throw new RunFailedException("cannot write " + path + ": " + e.getMessage(), e);
        }
        return path;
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
