/** Saves a cluster's point-in-time snapshot to a file, and restores such a file into a new store. */
package io.reachbench.harness.snapshot;
