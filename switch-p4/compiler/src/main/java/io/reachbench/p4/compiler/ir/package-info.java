/** The intermediate representation, which lowering produces and which analysis and code generation read. */
package io.reachbench.p4.compiler.ir;
