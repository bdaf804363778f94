/** The text tables of {@code compare} and {@code sweep}, and YCSB's rows, made from the records of the runs. */
package io.reachbench.harness.report;
