package io.reachbench.harness.interop;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Deployment;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.experiment.Retention;
import io.reachbench.text.Secrets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one deployment that YCSB's client threads share. The first to join starts it, and the last to leave stops it. */
final class SharedDeployment {
    private static final Setting<String> BINDING =
            Setting.text("reachbench.binding", "farreach", "The binding that YCSB drives.");
    private static final Setting<Optional<Path>> CLUSTER =
            Setting.path("reachbench.cluster", "", "A running cluster to use.").optional();

    private @Nullable Deployment deployment;
    private int threads;
    private int joined;
    private int present;

    synchronized BlockingClient join(Properties properties) {
        Deployment running = deployment == null ? deploy(properties) : deployment;
        deployment = running;
        present++;
        try {
            return new BlockingClient(running, joined++ % threads);
        } catch (RuntimeException e) {
            release();
            throw e;
        }
    }

    void leave(BlockingClient client) {
        try {
            client.close();
        } finally {
            release();
        }
    }

    private synchronized void release() {
        Deployment running = deployment;
        if (--present == 0 && running != null) {
            deployment = null;
            running.close();
        }
    }

    private Deployment deploy(Properties properties) {
        Settings settings = Settings.empty();
        for (String name : properties.stringPropertyNames()) {
            settings = settings.with(name, properties.getProperty(name));
        }
        Consumer<String> warnings = sentence -> System.err.println("warning: " + Secrets.maskText(sentence));
        Catalog catalog = Catalog.installed();
        Binding binding = catalog.binding(settings.get(BINDING));
        Optional<ClusterFile> cluster = settings.get(CLUSTER).map(path -> ClusterFile.read(path, catalog, warnings));
        if (cluster.isPresent()) {
            ClusterFile file = cluster.get();
            if (settings.isSet(BINDING)) {
                file.requireBinding(binding);
            }
            binding = file.binding();
            settings = file.settings().with(settings);
        }
        threads = settings.get(DriverSettings.THREADS);
        CoreWorkload workload = new CoreWorkload(settings);
        Retention retention = Retention.of(binding, settings);
        if (cluster.isEmpty() && retention == Retention.WHILE_RUNNING) {
            String remedy = "Start a cluster, and give reachbench.cluster=FILE to both the load and the run";
            // YCSB's run time includes this call, so a load here would be in its throughput.
            if (Boolean.parseBoolean(properties.getProperty("dotransactions")) && workload.reads()) {
                throw new BadInputException(
                        retention.describe(settings) + ", so this run would find no records. " + remedy);
            }
            warnings.accept(retention.describe(settings) + ", so the records end with this command. " + remedy + ".");
        }
        return cluster.isPresent()
                ? cluster.get().attach(settings, workload, warnings)
                : binding.deploy(settings, workload, warnings);
    }
}
