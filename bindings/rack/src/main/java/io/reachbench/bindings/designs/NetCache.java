package io.reachbench.bindings.designs;

import io.reachbench.api.Design;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import java.util.List;
import java.util.Map;

/** The write-through cache: {@code netcache.p4}. */
public final class NetCache implements Design {
    private static final Setting<Boolean> INVALIDATE = Setting.flag(
            "cache.invalidate",
            "false",
            "A write makes its key's slot unreadable until the server has answered it, as in the NetCache paper.");

    @Override
    public String name() {
        return "netcache";
    }

    @Override
    public String summary() {
        return "A P4 switch that answers reads of hot keys. Writes go through to the servers.";
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(INVALIDATE);
    }

    @Override
    public Map<String, String> defines(Settings settings) {
        return Map.of("INVALIDATE", settings.get(INVALIDATE) ? "1" : "0");
    }
}
