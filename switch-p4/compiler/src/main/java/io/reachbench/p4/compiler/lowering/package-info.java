/**
 * One walk over the parse tree that checks types, folds constants, gives each variable an address and inlines every
 * call, which leaves the IR. It starts in {@code LoweredProgram}.
 */
package io.reachbench.p4.compiler.lowering;
