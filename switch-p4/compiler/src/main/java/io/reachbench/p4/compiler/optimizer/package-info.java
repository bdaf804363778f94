/** Rewrites the IR so that a packet is changed in place, in one method, with its variables in JVM locals. */
package io.reachbench.p4.compiler.optimizer;
