/** What bindings share to run their roles in a process: loops on CPUs, engines in a data directory, client sockets. */
package io.reachbench.runtime.threads;
