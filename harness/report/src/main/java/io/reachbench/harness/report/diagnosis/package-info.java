/**
 * Names what limited a run. Each rule is a pure function of the run's {@link
 * io.reachbench.harness.report.diagnosis.Observations}, and {@link io.reachbench.harness.report.diagnosis.Diagnosis} ranks them.
 * docs/guides/diagnosis.md states every threshold.
 */
package io.reachbench.harness.report.diagnosis;
