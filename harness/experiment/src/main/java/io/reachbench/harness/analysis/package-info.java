/** What a workload or a trace is like, and what a cache could do for it, in one pass and without servers. */
package io.reachbench.harness.analysis;
