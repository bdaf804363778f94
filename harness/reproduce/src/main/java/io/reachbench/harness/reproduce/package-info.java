/**
 * Runs the FarReach paper's experiments in a simulated rack. {@link io.reachbench.harness.reproduce.OurFigures} works out each figure without
 * the authors' table, and only {@link io.reachbench.harness.reproduce.ReproductionFile} sets the two side by side.
 */
package io.reachbench.harness.reproduce;
