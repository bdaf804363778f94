/**
 * The layout of stored data, and the checks that keep a run from using data that is in use, incomplete or partitioned
 * in another way. It knows nothing of what an engine keeps in its subdirectory. See {@code docs/internals/storage.md}.
 */
package io.reachbench.server.datadir;
