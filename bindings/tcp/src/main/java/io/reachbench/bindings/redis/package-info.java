/** The {@code redis} binding. It stores records as YCSB's binding does: a hash for each, and a sorted set of keys. */
package io.reachbench.bindings.redis;
