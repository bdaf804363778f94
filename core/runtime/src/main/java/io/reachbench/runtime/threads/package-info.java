/** Runs a topology as threads of this process, pinned to CPUs. Start at {@link ThreadRuntime}. */
package io.reachbench.runtime.threads;
