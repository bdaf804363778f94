package io.reachbench.bindings.rack;

import io.reachbench.api.Role;
import io.reachbench.bmv2.Bmv2Program;
import io.reachbench.bmv2.Prerequisites;
import io.reachbench.bmv2.SimpleSwitch;
import io.reachbench.bmv2.VethPair;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.LoopThread;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.runtime.threads.CountedRole;
import io.reachbench.runtime.threads.Host;
import io.reachbench.softswitch.Management;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** BMv2 as a local rack's switch, behind the same management port. The other roles bind the far end of its link. */
final class Bmv2Role implements LocalSwitch {
    private final LoopThread loop;
    private final Endpoint managementPort;
    private final SimpleSwitch target;
    private final String description;

    /** Moves the host into the link's namespace, so it must come before the host's other roles. */
    Bmv2Role(Rack rack, Host host, int cpu, Consumer<String> warnings) {
        Prerequisites.require(rack.settings().describe(SwitchSettings.TARGET));
        VethPair link = VethPair.forSockets();
        host.onClose(link::close);
        Bmv2Program program = rack.compileForBmv2();
        ProgramCheck.requireForBmv2(rack);
        if (!program.warnings().isEmpty()) {
            warnings.accept("p4c says:\n" + program.warnings());
        }
        description = SimpleSwitch.describe();
        host.moveTo(new Host.Network() {
            @Override
            public void enter() {
                link.namespace().enter();
            }

            @Override
            public <T> T inside(Supplier<T> task) {
                return link.namespace().inside(task);
            }
        });
        loop = host.startLoop("switch", cpu);
        managementPort = loop.call(on -> on.bind(VethPair.HOSTS));
        // Started from the switch's loop, BMv2 gets the CPU that the software switch would have had.
        target = loop.call(on -> new SimpleSwitch(program, link, host::fail));
        host.onClose(() -> loop.run(() -> {
            managementPort.close();
            target.close();
        }));
    }

    @Override
    public long freePort() {
        return VethPair.HOSTS;
    }

    @Override
    public long dataAddress() {
        return VethPair.SWITCH;
    }

    @Override
    public long managementAddress() {
        return managementPort.address();
    }

    @Override
    public long receiveBufferBytes() {
        return Math.min(managementPort.receiveBufferBytes(), VethPair.CAPTURE_BUFFER_BYTES);
    }

    @Override
    public Role start(RackAddresses cluster) {
        Management management = new Management(target, cluster.controller(), Host.environment(managementPort));
        loop.run(() -> managementPort.serve(management));
        return new CountedRole(CountedRole.SWITCH, 0, List.of(managementPort.counters()::read));
    }

    @Override
    public String describe() {
        return description;
    }
}
