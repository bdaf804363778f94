/**
 * The client of a rack: its lanes through the switch, its lease, and the records that it keeps in case the switch dies.
 * Start at {@link RackClient}.
 */
package io.reachbench.client.rack;
