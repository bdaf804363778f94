/**
 * Checks that a rack's P4 program means the same on the software switch as on BMv2, with seeded random packets. Clients
 * use skewed keys; servers answer late and out of order; a controller admits, evicts, cuts, reads snapshots and opens
 * epochs. {@code Bmv2Test} plants five faults to show that the comparison finds them.
 */
package io.reachbench.bmv2.diff;
