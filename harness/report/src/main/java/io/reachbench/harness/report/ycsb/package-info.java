/** YCSB's rows, and those among them that follow from a run's record. */
package io.reachbench.harness.report.ycsb;
