/** Checks that a rack's P4 program means the same on the software switch as on BMv2, with seeded random packets. */
package io.reachbench.bmv2.diff;
