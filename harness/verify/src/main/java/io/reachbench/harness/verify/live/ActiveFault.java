package io.reachbench.harness.verify.live;

/** A fault that lasts until this is closed. */
interface ActiveFault extends AutoCloseable {
    @Override
    void close();
}
