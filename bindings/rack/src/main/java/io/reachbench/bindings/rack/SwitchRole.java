package io.reachbench.bindings.rack;

import io.reachbench.api.Role;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.LoopThread;
import io.reachbench.p4.runtime.Program;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.runtime.threads.CountedRole;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.NodeDecorator;
import io.reachbench.softswitch.DataPlane;
import io.reachbench.softswitch.LaneGuard;
import io.reachbench.softswitch.Management;
import java.util.List;

/** The software switch. Its two ports share a thread, so a table never changes in the middle of a packet. */
final class SwitchRole {
    private final LoopThread loop;
    private final Endpoint dataPort;
    private final Endpoint managementPort;

    SwitchRole(LoopThread loop, long dataAddress, long managementAddress) {
        this.loop = loop;
        dataPort = loop.call(on -> on.bind(dataAddress));
        managementPort = loop.call(on -> on.bind(managementAddress));
    }

    long dataAddress() {
        return dataPort.address();
    }

    long managementAddress() {
        return managementPort.address();
    }

    long receiveBufferBytes() {
        return dataPort.receiveBufferBytes();
    }

    Role start(RackAddresses cluster, Program program, NodeDecorator front) {
        DataPlane dataPlane = new DataPlane(program, cluster.dataPlane(), Host.environment(dataPort));
        LaneGuard guard = new LaneGuard(dataPlane, cluster, Host.environment(dataPort));
        Management management = new Management(guard, cluster.controller(), Host.environment(managementPort));
        Role role = new CountedRole(
                CountedRole.SWITCH, 0, List.of(dataPort.counters()::read, managementPort.counters()::read));
        loop.run(() -> {
            dataPort.serve(guard);
            managementPort.serve(front.before(management, role, () -> "", managementPort));
        });
        return role;
    }
}
