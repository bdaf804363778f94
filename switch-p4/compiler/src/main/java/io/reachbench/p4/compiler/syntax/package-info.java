/** The preprocessor, the parser that ANTLR generates from P4.g4, and the errors that point into the source. */
package io.reachbench.p4.compiler.syntax;
