/**
 * The machines of a cluster file, and how a command is started on one. That goes through what the user already runs,
 * such as OpenSSH, and needs nothing to be listening there but that.
 */
package io.reachbench.harness.remote;
