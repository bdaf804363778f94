/** Our bindings for callers that make one blocking call at a time: the shell, and YCSB's own client. */
package io.reachbench.harness.interop;
