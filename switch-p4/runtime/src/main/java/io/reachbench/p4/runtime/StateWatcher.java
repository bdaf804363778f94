package io.reachbench.p4.runtime;

/** Is told what a pipeline's packets read and change. A cell's number is unique within the pipeline. */
public interface StateWatcher {
    void read(long cell);

    void written(long cell);

    /** A counter was raised or a random number drawn, so the same packet would not have the same effect again. */
    void hadOtherEffect();
}
