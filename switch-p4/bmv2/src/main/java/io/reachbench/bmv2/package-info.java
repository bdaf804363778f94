/**
 * Runs a P4 program on BMv2, the P4 project's reference switch, in a network namespace of its own, and compares what it
 * sends with what the software switch sends. Like that switch, it knows nothing of keys or caches.
 */
package io.reachbench.bmv2;
