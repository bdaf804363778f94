package io.reachbench.net.partition;

/** The tokens that one server owns, both ends included. */
public record Share(Partitioning partitioning, int server, long firstToken, long lastToken) {}
