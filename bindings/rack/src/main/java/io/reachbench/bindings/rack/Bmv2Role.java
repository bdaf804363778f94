package io.reachbench.bindings.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Design;
import io.reachbench.api.Role;
import io.reachbench.bmv2.Bmv2Program;
import io.reachbench.bmv2.Prerequisites;
import io.reachbench.bmv2.SimpleSwitch;
import io.reachbench.bmv2.VethPair;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.LoopThread;
import io.reachbench.runtime.threads.CountedRole;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.NodeDecorator;
import io.reachbench.runtime.threads.RoleThreads;
import io.reachbench.runtime.threads.ThreadedRole;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.RoleKind;
import io.reachbench.runtime.topology.RuntimeKind;
import io.reachbench.softswitch.ManagementPort;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** BMv2 as the switch, behind the same management port. The other roles bind the far end of its link. */
record Bmv2Role(Rack rack) implements ThreadedRole {
    @Override
    public RoleKind kind() {
        return RackTopology.SWITCH;
    }

    @Override
    public void check() {
        if (rack.design().values() == Design.Values.IN_PACKETS || rack.design().values() == Design.Values.ON_SERVERS) {
            throw new BadInputException(rack.settings().describe(SwitchSettings.TARGET) + ": "
                    + rack.design().name()
                    + " needs multicast groups or the recirculation port, which only the software switch is given");
        }
        Prerequisites.require(rack.settings().describe(SwitchSettings.TARGET));
        if (!rack.settings().get(SwitchSettings.REGISTERS).isEmpty()) {
            throw new BadInputException(rack.settings().describe(SwitchSettings.REGISTERS)
                    + ": only the software switch gives its registers");
        }
        var unused = rack.defines();
    }

    @Override
    public void requireSupported(RuntimeKind runtime) {
        if (runtime != RuntimeKind.THREADS) {
            throw new BadInputException(rack.settings().describe(SwitchSettings.TARGET) + ": "
                    + (runtime == RuntimeKind.PROCESSES ? "a cluster" : "a simulation")
                    + " can use only the software switch");
        }
    }

    @Override
    public Map<String, String> facts() {
        return Map.of(RoleKind.SWITCH, SimpleSwitch.describe());
    }

    /** Moves the host into the link's namespace, where every role then binds its ports. */
    @Override
    public RoleThreads prepare(Host host, Consumer<String> log, Consumer<String> warnings) {
        check();
        // Asked now, so that a failure cannot cost a finished run.
        var unused = facts();
        VethPair link = VethPair.forSockets();
        host.onClose(link::close);
        Bmv2Program program = rack.compileForBmv2();
        ProgramCheck.requireForBmv2(rack);
        if (!program.warnings().isEmpty()) {
            warnings.accept("p4c says:\n" + program.warnings());
        }
        host.moveTo(new LinkNetwork(link));
        LoopThread loop = host.startLoop(
                RoleKind.SWITCH, host.cores(RackTopology.of(rack)).switchCpu());
        Endpoint management = loop.call(on -> on.bind(VethPair.HOSTS));
        // Started from the switch's loop, BMv2 gets the CPU that the software switch would have had.
        SimpleSwitch target = loop.call(on -> new SimpleSwitch(program, link, host::fail));
        host.onClose(() -> loop.run(() -> {
            management.close();
            target.close();
        }));
        return new Threads(loop, management, target);
    }

    private record Threads(LoopThread loop, Endpoint management, SimpleSwitch target) implements RoleThreads {
        @Override
        public Map<String, Long> bindFreePorts() {
            return Map.of(RoleKind.SWITCH, VethPair.SWITCH, RackTopology.MANAGEMENT, management.address());
        }

        @Override
        public List<Role> start(AddressBook addresses, NodeDecorator decorator) {
            loop.run(() -> management.serve(
                    new ManagementPort(target, addresses.get(RoleKind.CONTROLLER), Host.environment(management))));
            return List.of(new CountedRole(RoleKind.SWITCH, 0, List.of(management.counters()::read)));
        }
    }

    private record LinkNetwork(VethPair link) implements Host.Network {
        @Override
        public void enter() {
            link.namespace().enter();
        }

        @Override
        public <T> T inside(Supplier<T> task) {
            return link.namespace().inside(task);
        }

        @Override
        public long freePort() {
            return VethPair.HOSTS;
        }

        @Override
        public long bufferBytes() {
            return VethPair.CAPTURE_BUFFER_BYTES;
        }
    }
}
