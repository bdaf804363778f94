/** A run over time: its figures and counters for each second, and a recording of its threads. */
package io.reachbench.harness.series;
