package io.reachbench.bindings.replicated;

/** Where one replica reaches another: by UDP for its term, and by TCP for Raft. */
record PeerAddress(long udp, long tcp) {}
