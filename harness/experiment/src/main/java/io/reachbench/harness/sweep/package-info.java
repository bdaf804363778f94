/**
 * Runs experiments. {@link io.reachbench.harness.sweep.Points} reads what to vary, a {@code Comparison} holds the trials
 * of one point, and {@link io.reachbench.harness.sweep.Sweep} makes them in turn. {@code compare} is a sweep of one point.
 */
package io.reachbench.harness.sweep;
