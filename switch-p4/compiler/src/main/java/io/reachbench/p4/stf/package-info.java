/** Runs packet tests in STF, the format of p4c's test suite. {@link io.reachbench.p4.stf.Stf} is the entry point. */
package io.reachbench.p4.stf;
