/**
 * Clients on several hosts that act as one run. The command conducts them through their launchers' standard input and
 * output, so they listen on no port. They start together, and report each second what a thread would hand in.
 */
package io.reachbench.harness.clients;
