package io.reachbench.protocol.partition;

/** The tokens that one server owns, both ends included. */
public record TokenRange(Partitioning partitioning, int server, long firstToken, long lastToken) {}
