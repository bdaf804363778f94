package io.reachbench.bindings.rack;

/** The write-through cache: {@code netcache.p4}. */
public final class NetCache extends RackBinding {
    public NetCache() {
        super(
                "netcache",
                "A P4 switch that answers reads of hot keys. Writes go through to the servers.",
                SwitchSettings.WRITE_THROUGH_CACHE);
    }
}
