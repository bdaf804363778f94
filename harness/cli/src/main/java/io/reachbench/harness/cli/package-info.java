/** The commands of {@code bin/ycsb}. Each parses its options, calls the packages beside this one and prints. */
package io.reachbench.harness.cli;
