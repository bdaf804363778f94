/** Checks whether this machine is fit to measure on. It reads the system's settings and changes none. */
package io.reachbench.harness.doctor;
