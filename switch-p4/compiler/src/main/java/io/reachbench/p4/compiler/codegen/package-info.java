/** Turns the IR into a JVM class, in methods small enough for the JIT compiler. */
package io.reachbench.p4.compiler.codegen;
