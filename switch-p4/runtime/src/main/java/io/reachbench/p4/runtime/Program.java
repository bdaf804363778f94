package io.reachbench.p4.runtime;

import java.util.random.RandomGenerator;

/** A compiled P4 program. It holds no packet state and may be shared between threads. */
public interface Program {
    /** Makes a pipeline with fresh tables and zeroed registers, whose {@code random} extern draws from the argument. */
    Pipeline instantiate(RandomGenerator random);
}
