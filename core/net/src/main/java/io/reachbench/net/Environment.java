package io.reachbench.net;

import java.util.random.RandomGenerator;

/** All that a {@link Node} knows of the world. A simulation supplies its own, and one seed then decides everything. */
public record Environment(Transport transport, Clock clock, RandomGenerator random, Counters counters) {}
