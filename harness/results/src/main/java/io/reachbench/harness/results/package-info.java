/**
 * The records of {@code results.json}, how they are written and read, and the statistics that follow from them. Nothing
 * here knows how a run was made.
 */
package io.reachbench.harness.results;
