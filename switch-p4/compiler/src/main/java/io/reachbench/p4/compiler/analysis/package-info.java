/** Checks on the IR that a hardware pipeline could access the registers in the program's order. */
package io.reachbench.p4.compiler.analysis;
