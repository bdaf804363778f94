/** Runs and comparisons of runs, and the figures calculated from them. Nothing here prints. */
package io.reachbench.harness.experiment;
