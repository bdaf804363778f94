package io.reachbench.p4.runtime;

/** A frame that a pipeline is to process. It is asked for again if the program clones or resubmits it. */
public interface Input {
    int length();

    void copyTo(byte[] buffer, int offset);
}
