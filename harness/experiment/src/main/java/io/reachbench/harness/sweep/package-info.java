/**
 * Comparisons, sweeps and rotation. {@code Experiment} checks what was asked for and plans a {@code Comparison} for each point.
 * {@code Sweep} makes the runs in turn through {@code JobRunner}, on data from {@code Datasets}.
 */
package io.reachbench.harness.sweep;
