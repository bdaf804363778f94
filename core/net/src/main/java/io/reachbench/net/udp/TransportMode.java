package io.reachbench.net.udp;

/** How datagrams cross into the kernel, from slowest to fastest. */
public enum TransportMode {
    /** One datagram per system call. Works wherever Java does. */
    NIO,
    /** Many datagrams per system call, each of which goes through the network stack alone. */
    BATCHED,
    /** As {@link #BATCHED}, and a train of equal datagrams to one address goes through the stack as one packet. */
    OFFLOAD
}
