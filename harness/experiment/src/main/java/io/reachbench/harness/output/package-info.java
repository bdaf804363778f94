/** Sees to it that what a command writes replaces neither earlier results nor a file of the user. */
package io.reachbench.harness.output;
