/** JMH benchmarks of the hot paths, which {@code bin/ycsb bench} runs. */
package io.reachbench.harness.jmh;
