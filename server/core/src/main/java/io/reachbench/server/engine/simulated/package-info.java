/** An engine whose disk a simulation can crash. */
package io.reachbench.server.engine.simulated;
