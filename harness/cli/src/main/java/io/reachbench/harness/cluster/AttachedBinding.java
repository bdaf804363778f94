package io.reachbench.harness.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Session;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A cluster file's binding, which finds its roles running and leaves them so. */
record AttachedBinding(ClusterFile file) implements Binding {
    @Override
    public String name() {
        return file.binding().name();
    }

    @Override
    public String summary() {
        return file.binding().summary();
    }

    @Override
    public List<Setting<?>> settings() {
        return Stream.concat(file.binding().settings().stream(), ClusterFile.SETTINGS.stream())
                .toList();
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        List<Role> roles = RemoteRoles.of(Census.take(file).requireService(warnings), warnings);
        return new Attached(file, file.plan().attach(settings, dataset, warnings), roles);
    }

    @Override
    public void erase(Settings settings) {
        throw new BadInputException("a client cannot remove the data of a cluster. Stop the cluster, and remove the"
                + " datadir of " + file + " or name another");
    }

    private record Attached(ClusterFile file, Deployment clients, List<Role> roles) implements Deployment {
        @Override
        public Session connect(int thread, int window) {
            return clients.connect(thread, window);
        }

        @Override
        public int preferredWindow() {
            return clients.preferredWindow();
        }

        @Override
        public Map<String, String> facts() {
            Map<String, String> facts = new LinkedHashMap<>(clients.facts());
            facts.put("cluster", file + "; the roles' counters include any other client's requests");
            return facts;
        }

        @Override
        public void close() {
            clients.close();
        }
    }
}
