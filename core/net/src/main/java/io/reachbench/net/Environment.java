package io.reachbench.net;

import java.util.random.RandomGenerator;

/**
 * Everything outside itself that a {@link Node} may use. A simulation supplies its own, and one seed then decides
 * everything.
 */
public record Environment(Transport transport, Clock clock, RandomGenerator random, Counters counters) {}
