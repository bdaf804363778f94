/**
 * A network and a disk that exist only in memory, in virtual time, on which the production nodes run unchanged. One seed
 * decides everything that happens. A binding that can run here implements {@link io.reachbench.runtime.sim.Simulatable}.
 */
package io.reachbench.runtime.sim;
