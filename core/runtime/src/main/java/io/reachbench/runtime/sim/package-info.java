/** Runs a topology in virtual time, where one seed decides everything, and injects faults. Start at {@link VirtualRuntime}. */
package io.reachbench.runtime.sim;
