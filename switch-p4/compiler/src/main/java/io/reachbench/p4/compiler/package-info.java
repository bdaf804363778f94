/**
 * Compiles P4-16 for v1model to JVM bytecode; {@link io.reachbench.p4.compiler.P4Compiler} is the entry point.
 *
 * <p>{@code Preprocessor} and {@code Syntax} make a parse tree. One walk over it, starting in {@code Declarations},
 * checks types by the rules in {@code Typing} and {@code Operators}, folds constants, gives each variable an address
 * and inlines every call, leaving {@code Ir} on 64-bit words. {@code Bytecode} turns that into a class, and {@code
 * RegisterOrder} checks it against what a hardware pipeline can do.
 */
package io.reachbench.p4.compiler;
