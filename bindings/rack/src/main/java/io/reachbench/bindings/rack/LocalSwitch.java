package io.reachbench.bindings.rack;

import io.reachbench.api.Role;
import io.reachbench.net.Address;
import io.reachbench.p4.runtime.Program;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.NodeDecorator;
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

    Role start(RackAddresses cluster);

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
        public Role start(RackAddresses cluster) {
            return role.start(cluster, program, NodeDecorator.NONE);
        }

        @Override
        public String describe() {
            return "software";
        }
    }
}
