/** A command's output folder. What it writes there replaces neither earlier results nor a file of the user's. */
package io.reachbench.harness.output;
