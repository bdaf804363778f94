package io.reachbench.runtime.topology;

/**
 * What a system's cache can hold, and how keys get into it.
 *
 * @param requestsToAdmit how many requests for a key miss: those until the switch reports it, and one that fills its slot
 * @param preloadsHottest whether it starts with the workload's hottest keys
 */
public record CacheLimits(int slots, int slotBytes, int keyBytes, int requestsToAdmit, boolean preloadsHottest) {}
