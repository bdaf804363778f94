package io.reachbench.p4.compiler.lowering;

/** What kind of code is being lowered, which decides the statements and calls that it may contain. */
enum BodyKind {
    TOP_LEVEL,
    PARSER,
    CONTROL,
    ACTION,
    FUNCTION
}
