package io.reachbench.harness.live;

/** A fault that lasts until this is closed. */
interface Held extends AutoCloseable {
    @Override
    void close();
}
