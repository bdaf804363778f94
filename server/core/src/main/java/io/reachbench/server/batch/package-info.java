/**
 * Serves batches of operations that come straight from clients, and applies each batch's writes once. Records are stored
 * as behind a switch, with version 0, so either kind of server can use the other's data.
 */
package io.reachbench.server.batch;
