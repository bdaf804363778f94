/**
 * Measures what a simulated server's work costs. {@link io.reachbench.harness.simulation.replay.ServerProfiler} finds the busiest server,
 * records its requests in virtual time, and replays them to the production server on its real engine.
 */
package io.reachbench.harness.simulation.replay;
