/** What roles and sessions count. {@link Metrics} declares all of ours, and a role adds to one through its counters. */
package io.reachbench.metrics;
