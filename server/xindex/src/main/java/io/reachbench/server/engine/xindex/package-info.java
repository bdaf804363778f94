/**
 * {@code engine=xindex}: a concurrent learned index in memory, after Tang et al., PPoPP 2020. Start at {@code XIndex},
 * and see {@code docs/internals/xindex.md}.
 */
package io.reachbench.server.engine.xindex;
