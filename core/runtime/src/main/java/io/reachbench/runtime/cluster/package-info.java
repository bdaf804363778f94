/**
 * What lets a binding's roles run as processes of their own: where each role is, how a process hosts some of them, and
 * the status message that every one answers.
 */
package io.reachbench.runtime.cluster;
