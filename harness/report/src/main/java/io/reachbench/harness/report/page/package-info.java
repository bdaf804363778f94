/**
 * Turns saved results into {@code report.html}, CSV files and histogram logs. It reads nothing but {@code
 * results.json}, so a report made later is the same as the one made by the run. The page's scripts are this package's
 * resources.
 */
package io.reachbench.harness.report.page;
