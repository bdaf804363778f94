/** Starts other programs, reads what they print, and ends them. */
package io.reachbench.process;
