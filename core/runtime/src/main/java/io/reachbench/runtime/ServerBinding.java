package io.reachbench.runtime;

import io.reachbench.api.Setting;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.runtime.threads.CoreMap;
import java.util.List;

/** A binding whose servers keep their data in {@code datadir}. */
public abstract class ServerBinding implements TopologyBinding, StoringBinding {
    private final String name;
    private final String summary;
    private final List<Setting<?>> ofRoles;
    private final List<Setting<?>> ofClients;

    /** Each list has groups of properties. */
    protected ServerBinding(
            String name, String summary, List<List<Setting<?>>> ofRoles, List<List<Setting<?>>> ofClients) {
        this.name = name;
        this.summary = summary;
        this.ofRoles = join(ofRoles);
        this.ofClients = join(ofClients);
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final String summary() {
        return summary;
    }

    @Override
    public final List<Setting<?>> settings() {
        return join(List.of(ofRoles, ofClients, UdpOptions.SETTINGS, CoreMap.SETTINGS));
    }

    @Override
    public final List<Setting<?>> clientSettings() {
        return join(List.of(ofClients, UdpOptions.SETTINGS));
    }

    private static List<Setting<?>> join(List<List<Setting<?>>> groups) {
        return groups.stream().flatMap(List::stream).toList();
    }
}
