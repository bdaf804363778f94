/** Turns results into text for people and {@code results.json}. Nothing here measures. */
package io.reachbench.harness.report;
