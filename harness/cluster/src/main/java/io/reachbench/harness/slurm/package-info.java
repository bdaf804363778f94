/** A sweep as a job array of Slurm, which does all the scheduling. */
package io.reachbench.harness.slurm;
