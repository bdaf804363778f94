/**
 * What a compiled P4 program looks like from outside ({@link io.reachbench.p4.runtime.Program} and its pipelines and
 * tables), and what its code calls: the v1model architecture, table lookup, hashes and bit-level packet access.
 */
package io.reachbench.p4.runtime;
