package io.reachbench.harness.results;

/**
 * The compaction that the engines had yet to do when a run ended. It is a level, so it includes what the run found. A
 * run that leaves much behind was faster than the engines could stay.
 *
 * @param compactionBytes what they estimate they must rewrite to bring every level within its target
 */
public record CompactionBacklog(long compactionBytes, long level0Files) {}
