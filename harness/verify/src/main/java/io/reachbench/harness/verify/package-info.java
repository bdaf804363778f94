/**
 * Checks that a binding gives right answers and loses nothing. A {@link io.reachbench.harness.verify.Schedule} drives a
 * simulated system through faults, and a {@link io.reachbench.harness.verify.History} judges what its clients saw.
 */
package io.reachbench.harness.verify;
