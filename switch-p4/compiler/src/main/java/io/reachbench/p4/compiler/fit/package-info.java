/** Lower bounds on what a program needs of a Tofino. */
package io.reachbench.p4.compiler.fit;
