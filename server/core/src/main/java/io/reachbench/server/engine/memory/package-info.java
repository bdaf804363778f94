/**
 * {@code engine=memory}: a sharded hash table outside the Java heap. Start at {@code MemoryStore}, which joins the hash
 * tables ({@code Shard}), the entries ({@code EntryLayout}), their order ({@code KeyOrder}) and what snapshots need
 * ({@code SnapshotVersions}). All of them take their memory from the process's {@code Pages}.
 */
package io.reachbench.server.engine.memory;
