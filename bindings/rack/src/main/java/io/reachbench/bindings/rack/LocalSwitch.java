package io.reachbench.bindings.rack;

import io.reachbench.api.Role;
import io.reachbench.bindings.hosting.Front;
import io.reachbench.bindings.hosting.Host;
import io.reachbench.net.Address;
import io.reachbench.net.Cluster;
import io.reachbench.p4.runtime.Program;
import java.util.function.Consumer;

/** The switch of a {@link LocalRack}, with its program compiled and its ports bound. */
interface LocalSwitch {
    static LocalSwitch prepare(Rack rack, Host host, int cpu, Consumer<String> warnings) {
        return switch (rack.settings().get(SwitchSettings.TARGET)) {
            case SOFTWARE ->
                new Software(
                        ProgramCheck.compile(rack),
                        new SwitchRole(host.startLoop("switch", cpu), Address.LOOPBACK, Address.LOOPBACK));
            case BMV2 -> new Bmv2Role(rack, host, cpu, warnings);
        };
    }

    /** What another role binds to get a free port from which it can reach the switch. */
    long freePort();

    long dataAddress();

    long managementAddress();

    long receiveBufferBytes();

    Role start(Cluster cluster);

    /** What runs the program, for the results. */
    String describe();

    record Software(Program program, SwitchRole role) implements LocalSwitch {
        @Override
        public long freePort() {
            return Address.LOOPBACK;
        }

        @Override
        public long dataAddress() {
            return role.dataAddress();
        }

        @Override
        public long managementAddress() {
            return role.managementAddress();
        }

        @Override
        public long receiveBufferBytes() {
            return role.receiveBufferBytes();
        }

        @Override
        public Role start(Cluster cluster) {
            return role.start(cluster, program, Front.NONE);
        }

        @Override
        public String describe() {
            return "software";
        }
    }
}
