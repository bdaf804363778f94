/**
 * A rack in virtual time. {@link io.reachbench.harness.simulation.VirtualRack} runs a binding's production roles on modelled
 * links, and gives each server a core and a disk of its own, whose times are a {@link io.reachbench.harness.simulation.ServiceTimes}.
 */
package io.reachbench.harness.simulation;
