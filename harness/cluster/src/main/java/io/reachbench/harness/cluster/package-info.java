/** Clusters whose roles are processes: the cluster file, starting and stopping the roles, and attaching to them. */
package io.reachbench.harness.cluster;
