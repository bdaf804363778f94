/** Runs a topology as processes: where each role listens, what one process hosts, and the status that each role reports. Start at {@link ClusterPlan}. */
package io.reachbench.runtime.cluster;
