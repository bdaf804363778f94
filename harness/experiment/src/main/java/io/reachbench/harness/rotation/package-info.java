/**
 * Server rotation, the method of the NetCache and FarReach papers: a rack's throughput, measured with only two of its
 * servers at work at a time.
 */
package io.reachbench.harness.rotation;
