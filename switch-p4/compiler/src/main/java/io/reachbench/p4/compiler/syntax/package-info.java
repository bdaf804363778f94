/** Turns source text into a parse tree: the preprocessor, then the parser that ANTLR generates from P4.g4. */
package io.reachbench.p4.compiler.syntax;
