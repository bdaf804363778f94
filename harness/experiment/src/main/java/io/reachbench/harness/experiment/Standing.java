package io.reachbench.harness.experiment;

import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Session;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A binding that is deployed already, and stays so when a trial ends. */
record Standing(Binding binding, Deployment deployment) implements Binding, Deployment {
    @Override
    public String name() {
        return binding.name();
    }

    @Override
    public String summary() {
        return binding.summary();
    }

    @Override
    public List<Setting<?>> settings() {
        return binding.settings();
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        return this;
    }

    @Override
    public Session connect(int thread, int window) {
        return deployment.connect(thread, window);
    }

    @Override
    public void beginPhase(boolean load) {
        deployment.beginPhase(load);
    }

    @Override
    public int preferredWindow() {
        return deployment.preferredWindow();
    }

    @Override
    public List<Role> roles() {
        return deployment.roles();
    }

    @Override
    public Map<String, String> facts() {
        return deployment.facts();
    }
}
