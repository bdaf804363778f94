package io.reachbench.bindings.designs;

import io.reachbench.api.ControlPlane;
import io.reachbench.api.Design;
import io.reachbench.api.Settings;
import io.reachbench.controller.Controller;
import io.reachbench.harness.verify.Values;

/** The cache of recirculating packets: {@code orbitcache.p4}. */
public final class OrbitCache implements Design {
    private static final int HOST_AND_ORBIT = 1;

    @Override
    public String name() {
        return "orbitcache";
    }

    @Override
    public String summary() {
        return "A P4 switch that answers reads of hot keys from replies that it keeps recirculating.";
    }

    @Override
    public Values values() {
        return Values.IN_PACKETS;
    }

    /** More packets make a round longer, and a key is read at most once in a round. */
    @Override
    public int slots() {
        return 128;
    }

    @Override
    public Controller controller(Settings settings, ControlPlane rack) {
        rack.multicast(HOST_AND_ORBIT, ControlPlane.HOST_PORT, ControlPlane.RECIRCULATION_PORT);
        return new Controller() {};
    }
}
