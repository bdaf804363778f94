/** Pipelined TCP connections to another program's servers, driven by the client thread that opened them. */
package io.reachbench.bindings.tcp;
