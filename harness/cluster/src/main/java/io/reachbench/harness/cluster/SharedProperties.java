package io.reachbench.harness.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.remote.HostPlacement;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.topology.RoleKind;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The properties in which every role and client of a cluster must agree. */
final class SharedProperties {
    private final List<Setting<?>> fixed;

    SharedProperties(TopologyBinding binding) {
        fixed = new ArrayList<>(binding.settings());
        fixed.removeAll(binding.clientSettings());
        fixed.addAll(Addresses.SETTINGS);
        Stream.of(RoleKind.SWITCH, RoleKind.CONTROLLER, HostPlacement.SERVERS, HostPlacement.REPLICAS)
                .forEach(place -> fixed.add(Setting.text("place." + place, "", "")));
    }

    /** Differs between two files or releases whose roles must not work together. */
    long fingerprint(Settings settings, List<Site> sites, UnaryOperator<Path> paths) {
        byte[] text = (Installation.version() + sites + values(settings, paths)).getBytes(StandardCharsets.UTF_8);
        return KeyDigest.high(text, text.length);
    }

    /** Refuses a client's settings, given over the file's, if they change what only the roles can. */
    void require(Settings client, ClusterFile file) {
        Settings settings = file.settings();
        Map<String, Object> ours = values(settings, AbsolutePaths::absolute);
        values(client, AbsolutePaths::absolute).forEach((name, value) -> {
            if (!value.equals(ours.get(name))) {
                Setting<?> setting = fixed.stream()
                        .filter(declared -> declared.name().equals(name))
                        .findFirst()
                        .orElseGet(() -> Setting.text(name, "", ""));
                throw new BadInputException(client.describe(setting) + " contradicts the cluster, which has "
                        + (settings.isSet(setting) ? settings.describe(setting) : "the default")
                        + ". Change " + file + " and start the cluster again");
            }
        });
    }

    /** As they are understood, so that {@code 1e4} equals {@code 10000}. */
    private Map<String, Object> values(Settings of, UnaryOperator<Path> paths) {
        Map<String, Object> values = new TreeMap<>();
        of.asMap().forEach((name, text) -> {
            if (fixed.stream().anyMatch(setting -> setting.declares(name))) {
                values.put(name, text);
            }
        });
        fixed.stream().filter(setting -> !setting.name().endsWith("*")).forEach(setting -> {
            Object value = of.get(setting);
            values.put(setting.name(), Catalog.pathIn(value).<Object>map(paths).orElse(value));
        });
        values.put(
                ClusterSettings.BINDING.name(), of.get(ClusterSettings.BINDING).toLowerCase(Locale.ROOT));
        return values;
    }
}
