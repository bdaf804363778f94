/** The bindings with a P4 switch, which differ only in its program. {@link RackTopology} declares their roles. */
package io.reachbench.bindings.rack;
