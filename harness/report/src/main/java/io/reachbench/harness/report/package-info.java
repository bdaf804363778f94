/** The text tables of {@code compare} and {@code sweep}, made from the records of the runs. */
package io.reachbench.harness.report;
