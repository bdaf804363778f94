/** Between a workload's operations, rows and tables, and the keys and records that are stored. */
package io.reachbench.protocol.codec;
