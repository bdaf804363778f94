/** Runs a topology as threads of this process: loops on CPUs, engines in a data directory, client sockets. Start at {@link ThreadRuntime}. */
package io.reachbench.runtime.threads;
