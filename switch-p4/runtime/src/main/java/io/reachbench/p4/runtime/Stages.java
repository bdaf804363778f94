package io.reachbench.p4.runtime;

/** The six programmable blocks of v1model. The compiler generates the implementation, which has no state. */
public interface Stages {
    void parse(PipelineState machine, long[] memory);

    void verifyChecksum(PipelineState machine, long[] memory);

    void ingress(PipelineState machine, long[] memory);

    void egress(PipelineState machine, long[] memory);

    void computeChecksum(PipelineState machine, long[] memory);

    void deparse(PipelineState machine, long[] memory);
}
