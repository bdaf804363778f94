/** {@code direct}: clients that shard by key and send batches straight to the servers, with no switch between. */
package io.reachbench.bindings.direct;
