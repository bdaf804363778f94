package io.reachbench.p4.runtime;

/** The six programmable blocks of v1model. The compiler generates the implementation, which has no state. */
public interface Stages {
    void parse(Machine machine, long[] memory);

    void verifyChecksum(Machine machine, long[] memory);

    void ingress(Machine machine, long[] memory);

    void egress(Machine machine, long[] memory);

    void computeChecksum(Machine machine, long[] memory);

    void deparse(Machine machine, long[] memory);
}
