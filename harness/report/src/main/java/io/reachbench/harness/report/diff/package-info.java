/** What changed between two sets of results, and whether that is a regression. docs/reference/method.md has the rules. */
package io.reachbench.harness.report.diff;
