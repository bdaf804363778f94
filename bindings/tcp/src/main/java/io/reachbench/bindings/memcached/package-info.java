/** The {@code memcached} binding. It stores records as YCSB's binding does: a JSON object for each. */
package io.reachbench.bindings.memcached;
