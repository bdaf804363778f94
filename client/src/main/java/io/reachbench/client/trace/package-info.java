/**
 * Replays cache traces in Twitter's format. One thread streams the file into a small ring of blocks, and the client
 * threads take its requests in turn, so memory does not grow with the trace.
 */
package io.reachbench.client.trace;
