/** The client of servers that take batches, with or without replicas. Start at {@link BatchClient}. */
package io.reachbench.client.batch;
