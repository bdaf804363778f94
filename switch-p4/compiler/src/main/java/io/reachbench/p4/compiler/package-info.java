/**
 * Compiles P4-16 for v1model to JVM bytecode; {@link io.reachbench.p4.compiler.P4Compiler} is the entry point. The
 * stages are {@code syntax}, {@code lowering} (which uses {@code types}), then {@code analysis} and {@code codegen}.
 */
package io.reachbench.p4.compiler;
