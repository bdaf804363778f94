package io.reachbench.softswitch;

import io.reachbench.metrics.Metrics;
import io.reachbench.net.Address;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.protocol.control.TableChange;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackAddresses;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Lets a datagram reach the P4 program only if it is from a role, or from the owner of the lane that it names. It is
 * outside the program, so that no edit of a program can open the switch to unknown senders.
 */
public final class LaneGuard implements Node, TableTarget {
    private final DataPlane program;

    /** Sorted. */
    private final long[] roles;

    private final Counter refused;

    /** The owner of each lane, up to the highest lane that was ever assigned. */
    private long[] owners = new long[0];

    public LaneGuard(DataPlane program, RackAddresses addresses, Environment environment) {
        this.program = program;
        roles = Stream.concat(Stream.of(addresses.controller()), addresses.servers().stream())
                .mapToLong(Long::longValue)
                .sorted()
                .toArray();
        refused = environment.counters().declare(Metrics.WITHOUT_LANE);
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        int lane = Packet.laneOf(datagram, length);
        if ((lane >= 0 && lane < owners.length && owners[lane] == from) || Arrays.binarySearch(roles, from) >= 0) {
            program.receive(from, datagram, length);
        } else {
            refused.increment();
        }
    }

    @Override
    public long tick() {
        return program.tick();
    }

    @Override
    public void apply(TableChange change) {
        if (change instanceof TableChange.AssignLanes lanes) {
            assign(lanes);
            return;
        } else if (change instanceof TableChange.Clear) {
            Arrays.fill(owners, Address.NONE);
        }
        program.apply(change);
    }

    private void assign(TableChange.AssignLanes lanes) {
        if (lanes.first() < 0 || lanes.count() < 0 || lanes.count() > Packet.MAX_LANES - lanes.first()) {
            throw new IllegalArgumentException("a switch has no such lanes: " + lanes);
        }
        int end = lanes.first() + lanes.count();
        if (end > owners.length) {
            owners = Arrays.copyOf(owners, end);
        }
        Arrays.fill(owners, lanes.first(), end, lanes.owner());
    }
}
