/**
 * What makes a commit durable while its caller works on: syncer threads for an engine's own log, and an external log
 * that goes around any engine. See {@code docs/internals/wal.md}.
 */
package io.reachbench.server.wal;
