/**
 * The wire format of the bindings that have no switch. A message holds many operations or their answers, and travels
 * in as many datagrams as it needs. Start at {@link io.reachbench.protocol.batch.Frame}.
 */
package io.reachbench.protocol.batch;
