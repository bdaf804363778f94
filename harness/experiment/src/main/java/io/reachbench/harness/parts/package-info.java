/** Parts of an experiment that other processes make: a repeat in a new JVM, or a point on a scheduler's node. */
package io.reachbench.harness.parts;
