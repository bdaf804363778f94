/** The declaration of a system: its roles, their ports, its client and its data. Start at {@link Topology}. */
package io.reachbench.runtime.topology;
