/** The packets that cross the switch, and the layout of the records, scans and fragments inside them. */
package io.reachbench.protocol.rack;
