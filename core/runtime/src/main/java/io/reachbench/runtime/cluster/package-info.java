/** Runs a topology as processes, each of which reports its status. Start at {@link ClusterPlan}. */
package io.reachbench.runtime.cluster;
