package io.reachbench.runtime.topology;

import io.reachbench.api.Role;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How many roles of one kind a system has, and their ports.
 *
 * @param name also the name of the command that runs them
 * @param numbered whether a system can have several, so that a role is called {@code server 3} and not {@code switch}
 * @param ports the names of each role's ports. It answers for its status at the last
 */
public record RoleKind(String name, Cpu cpu, int count, boolean numbered, List<String> ports) {
    public static final String SWITCH = "switch";
    public static final String CONTROLLER = "controller";

    /** Where a role's event loop is pinned. */
    public enum Cpu {
        SERVER,
        SWITCH,
        /** Nowhere, since it is mostly idle. */
        ANY
    }

    public static RoleKind servers(int count) {
        return new RoleKind(Role.SERVER, Cpu.SERVER, count, true, List.of(Role.SERVER));
    }

    public static RoleKind single(String name, Cpu cpu, String... ports) {
        return new RoleKind(name, cpu, 1, false, List.of(ports));
    }

    public List<Integer> indexes() {
        return IntStream.range(0, count).boxed().toList();
    }

    /** As in {@code switch} or {@code server.3}. */
    public String nameOf(int index) {
        return numbered ? name + "." + index : name;
    }

    /** One role's ports, as the {@link AddressBook} names them. */
    public List<String> portsOf(int index) {
        return numbered ? ports.stream().map(port -> port + "." + index).toList() : ports;
    }
}
