/** Runs code from the user's {@code -cp}, above all the bindings written for YCSB, apart from our own libraries. */
package io.reachbench.bindings.stock;
