package io.reachbench.runtime.cluster;

import io.reachbench.api.Dataset;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import java.util.List;

/** A binding whose roles can run as separate processes. */
public interface Clusterable {
    /** Those of the binding's properties in which a client may differ from the cluster file. */
    List<Setting<?>> clientSettings();

    /** Places the roles, taking every address from {@code addresses}. It starts nothing. */
    ClusterPlan plan(Settings settings, Dataset dataset, Addresses addresses);
}
