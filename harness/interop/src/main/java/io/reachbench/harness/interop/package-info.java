/**
 * Works with YCSB and with users' code. It finds their bindings on {@code -cp}, and offers ours to callers that make
 * one blocking call at a time: the shell, and YCSB's own client.
 */
package io.reachbench.harness.interop;
