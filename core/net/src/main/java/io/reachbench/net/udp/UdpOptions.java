package io.reachbench.net.udp;

import io.netty.channel.epoll.Epoll;
import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.net.NettyDefaults;
import io.reachbench.net.auth.Token;
import io.reachbench.net.meter.Cpus;
import java.util.List;

/**
 * What the user asked of the transport, narrowed to what this machine can do.
 *
 * @param receiveBufferBytes the size asked for. See {@link Endpoint#receiveBufferBytes} for the size granted
 */
public record UdpOptions(TransportMode mode, boolean pinWanted, int receiveBufferBytes, Token token) {
    /** Whether loops are tied to CPUs. */
    public enum Pin {
        AUTO,
        OFF
    }

    /** How loops reach the kernel. */
    public enum Kind {
        AUTO,
        EPOLL,
        NIO
    }

    public static final Setting<Pin> PIN =
            Setting.choice("pin", Pin.AUTO, "auto pins each event loop to a CPU, where the system allows it.");
    public static final Setting<Boolean> OFFLOAD = Setting.flag(
            "udp.offload", "on", "Move up to 64 datagrams through the kernel as one (UDP GSO and GRO), where it can.");
    public static final Setting<Long> RECEIVE_BUFFER = Setting.size(
            "socket.rcvbuf",
            "4MB",
            "4KB",
            "512MB",
            "Receive buffer asked for each socket. Linux grants at most net.core.rmem_max.");
    public static final Setting<Kind> TRANSPORT = Setting.choice(
            "transport", Kind.AUTO, "auto is epoll on Linux and nio elsewhere. nio has no batching and no pinning.");

    public static final List<Setting<?>> SETTINGS = List.of(PIN, OFFLOAD, RECEIVE_BUFFER, TRANSPORT);

    /** How {@link #describe} names them. */
    public static final String OFFLOADS = "GSO/GRO";

    static {
        NettyDefaults.apply();
    }

    /** @throws BadInputException if a value is wrong, or epoll is demanded where there is none */
    public static UdpOptions from(Settings settings) {
        boolean pinWanted = settings.get(PIN) == Pin.AUTO;
        int receiveBufferBytes = Math.toIntExact(settings.get(RECEIVE_BUFFER));
        return new UdpOptions(chooseMode(settings), pinWanted, receiveBufferBytes, Token.NONE);
    }

    private static TransportMode chooseMode(Settings settings) {
        Kind kind = settings.get(TRANSPORT);
        boolean offloadWanted = settings.get(OFFLOAD);
        if (kind != Kind.NIO && Epoll.isAvailable()) {
            return offloadWanted && OffloadProbe.WORKS ? TransportMode.OFFLOAD : TransportMode.BATCHED;
        }
        if (kind == Kind.EPOLL) {
            throw new BadInputException(settings.describe(TRANSPORT) + ": epoll is not available here ("
                    + Epoll.unavailabilityCause().getMessage() + ")");
        }
        return TransportMode.NIO;
    }

    /** The same, for sockets whose control messages need a cluster's token. */
    public UdpOptions with(Token required) {
        return new UdpOptions(mode, pinWanted, receiveBufferBytes, required);
    }

    /** Whether threads should be pinned: it is wanted, and it works here. */
    public boolean pin() {
        return pinWanted && mode != TransportMode.NIO && Cpus.canPin();
    }

    /** Whether GSO and GRO are in use. */
    public boolean offload() {
        return mode == TransportMode.OFFLOAD;
    }

    /** What each socket starts with, as in {@code epoll, recvmmsg/sendmmsg, GSO/GRO}. */
    public String describe() {
        return switch (mode) {
            case NIO -> "NIO";
            case BATCHED -> "epoll, recvmmsg/sendmmsg";
            case OFFLOAD -> "epoll, recvmmsg/sendmmsg, " + OFFLOADS;
        };
    }
}
