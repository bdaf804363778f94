package io.reachbench.bmv2;

import static io.reachbench.bmv2.Libc.C;

import com.sun.jna.LastErrorException;
import com.sun.jna.Memory;
import com.sun.jna.NativeLong;
import io.reachbench.api.BadInputException;
import io.reachbench.net.Address;
import io.reachbench.process.ChildProcess;

/** The link between the hosts and BMv2's only port: a veth pair, in a namespace that has no other way out. */
public final class VethPair implements AutoCloseable {
    /** 198.18.0.1, in the range that RFC 2544 sets aside for benchmarks, with port 0, which binds a free port. */
    public static final long HOSTS = Address.of(0xc6120001, 0);

    /** Where the program answers. The kernel knows this address only as a neighbour. */
    public static final long SWITCH = Address.of(0xc6120002, 7400);

    /** libpcap's default, in which frames wait for BMv2. */
    public static final long CAPTURE_BUFFER_BYTES = 2 << 20;

    static final String HOST_END = "hosts";
    static final String SWITCH_END = "switch";

    private static final int AF_INET = 2;
    private static final int SOCK_DGRAM = 2;
    private static final int SIOCETHTOOL = 0x8946;
    private static final int[] SET_TSO_GSO_GRO = {0x1f, 0x24, 0x2c};
    private static final int IFREQ_BYTES = 40;
    private static final int IFREQ_DATA = 16;

    private final Namespace namespace = Namespace.create();

    private VethPair() {}

    /** A link on which sockets at {@link #HOSTS} reach {@link #SWITCH}. */
    public static VethPair forSockets() {
        return create(
                "address add 198.18.0.1/30 dev " + HOST_END,
                // The program speaks no ARP. No device has this MAC address, so the kernel leaves the frames to BMv2.
                "neighbour add 198.18.0.2 lladdr 02:00:00:00:00:02 nud permanent dev " + HOST_END);
    }

    /** A link without addresses, so that the kernel neither answers a frame nor sends any of its own. */
    static VethPair forFrames() {
        return create();
    }

    private static VethPair create(String... lastCommands) {
        VethPair link = new VethPair();
        try {
            link.ip("link set dev lo up");
            // A veth would hand BMv2 a whole GSO train as one frame.
            link.ip("link add name " + HOST_END + " gso_max_segs 1 type veth peer name " + SWITCH_END);
            for (String end : new String[] {HOST_END, SWITCH_END}) {
                // This silences IPv6. It fails where the kernel has none, where there is nothing to silence.
                link.namespace.inside(() -> Tool.IP.run("link", "set", "dev", end, "addrgenmode", "none"));
                link.ip("link set dev " + end + " up");
            }
            link.switchOffloadsOff();
            for (String command : lastCommands) {
                link.ip(command);
            }
            return link;
        } catch (RuntimeException e) {
            link.close();
            throw e;
        }
    }

    public Namespace namespace() {
        return namespace;
    }

    private void ip(String command) {
        ChildProcess.Result result = namespace.inside(() -> Tool.IP.run(command.split(" ", -1)));
        if (result.status() != 0) {
            throw new BadInputException(
                    "cannot make BMv2's link, which takes CAP_NET_ADMIN and a kernel with veth: `ip " + command
                            + "` says: " + result.output());
        }
    }

    /** While any is on, libpcap keeps 64 KiB for each frame, and its buffer holds about 30 in place of over 1,000. */
    private void switchOffloadsOff() {
        int socket = namespace.inside(() -> C.socket(AF_INET, SOCK_DGRAM | Libc.CLOSE_ON_EXEC, 0));
        try (Memory request = new Memory(IFREQ_BYTES);
                Memory setting = new Memory(2 * Integer.BYTES)) {
            request.clear();
            request.setString(0, SWITCH_END);
            request.setPointer(IFREQ_DATA, setting);
            for (int command : SET_TSO_GSO_GRO) {
                setting.clear();
                setting.setInt(0, command);
                C.ioctl(socket, new NativeLong(SIOCETHTOOL), request);
            }
        } catch (LastErrorException e) {
            throw new BadInputException("cannot turn off the offloads of BMv2's link: " + e.getMessage(), e);
        } finally {
            C.close(socket);
        }
    }

    @Override
    public void close() {
        namespace.close();
    }
}
