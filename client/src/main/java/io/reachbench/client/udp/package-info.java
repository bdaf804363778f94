/**
 * The client's side of the two UDP protocols: lanes, timeouts, the response filter and scans across partitions. Start at
 * {@link io.reachbench.client.udp.RackClient}, which talks through a switch and keeps records in case that dies, or at
 * {@link io.reachbench.client.udp.BatchClient}, which talks to the servers themselves.
 */
package io.reachbench.client.udp;
