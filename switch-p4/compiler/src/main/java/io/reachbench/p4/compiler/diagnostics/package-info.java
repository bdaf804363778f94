/** The errors that every stage of the compiler raises, and the limits on a program's size. */
package io.reachbench.p4.compiler.diagnostics;
