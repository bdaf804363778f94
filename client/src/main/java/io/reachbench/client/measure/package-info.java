/** What a run measured: latencies and statuses by action, and the growth of each role's and session's counters. */
package io.reachbench.client.measure;
