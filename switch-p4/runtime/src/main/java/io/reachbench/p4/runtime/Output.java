package io.reachbench.p4.runtime;

/** Where a pipeline's packets go. */
public interface Output {
    /** Takes one packet. The buffer is lent for the call, and the pipeline must not be re-entered from it. */
    void emit(int port, byte[] buffer, int offset, int length);
}
