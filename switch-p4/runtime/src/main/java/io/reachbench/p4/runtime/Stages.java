package io.reachbench.p4.runtime;

/** The six programmable blocks of v1model. The compiler generates the implementation, which has no state. */
public interface Stages {
    void parse(PipelineState state, long[] memory);

    void verifyChecksum(PipelineState state, long[] memory);

    void ingress(PipelineState state, long[] memory);

    void egress(PipelineState state, long[] memory);

    void computeChecksum(PipelineState state, long[] memory);

    void deparse(PipelineState state, long[] memory);
}
