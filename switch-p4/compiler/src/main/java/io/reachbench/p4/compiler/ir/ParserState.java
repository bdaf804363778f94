package io.reachbench.p4.compiler.ir;

import java.util.List;

/**
 * A state of a parser instance, for the analysis of which headers can be in a packet together.
 *
 * @param body its statements, without the transition
 * @param next the keys of the states that may follow
 */
public record ParserState(List<Ir.Stmt> body, List<String> next) {}
