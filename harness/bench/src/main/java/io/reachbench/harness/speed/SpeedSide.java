package io.reachbench.harness.speed;

import java.util.function.DoubleSupplier;

/** One half of a pair. Each measurement starts a JVM of its own, so that neither side inherits the other's JIT profile. */
public record SpeedSide(String command, DoubleSupplier measure) {
    double operationsPerSecond() {
        return measure.getAsDouble();
    }
}
