package io.reachbench.p4.compiler.ir;

/** The parts of a program that the runtime can run on their own. Each is the method of {@code Stages} with its name. */
public enum Stage {
    PARSE,
    INGRESS,
    EGRESS,
    DEPARSE
}
