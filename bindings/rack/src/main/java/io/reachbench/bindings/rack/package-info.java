/** The bindings that put a P4 switch between the clients and the servers. They differ only in the program. {@link RackTopology} declares their roles, and this package holds no protocol logic. */
package io.reachbench.bindings.rack;
