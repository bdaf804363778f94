/**
 * One run. A {@code Trial} describes it, a {@code TrialRuntime} starts its system on threads or as a cluster, and
 * {@code TrialRunner} drives the load and gives a {@code RunResult}. Nothing here prints.
 */
package io.reachbench.harness.experiment;
