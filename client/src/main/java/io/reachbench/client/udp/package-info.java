/**
 * The client's side of the switch protocol: lanes, timeouts, the response filter, scans across partitions, and the
 * records kept in case the switch dies. Start at {@link io.reachbench.client.udp.RackClient}.
 */
package io.reachbench.client.udp;
