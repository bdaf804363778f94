/** Turns results into text for people, YCSB's rows and {@code results.json}. Nothing here measures. */
package io.reachbench.harness.report;
