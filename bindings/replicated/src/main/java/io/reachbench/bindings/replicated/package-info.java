/**
 * {@code unreplicated}, {@code raft} and {@code morphling}. Apache Ratis elects the leaders and keeps the logs. Clients
 * speak the batch protocol, and the three differ only in their {@link io.reachbench.bindings.replicated.ReplicationDesign}. A
 * request arrives at {@link io.reachbench.bindings.replicated.ReplicaServer}.
 */
package io.reachbench.bindings.replicated;
