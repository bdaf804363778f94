/**
 * What the kernel and the JVM know about a thread, a process and the machine, as counters. A meter costs nothing until
 * it is read, and leaves out what this system does not tell.
 */
package io.reachbench.net.meter;
