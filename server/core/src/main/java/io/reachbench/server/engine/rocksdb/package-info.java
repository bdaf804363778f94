/** The default engine: one RocksDB per partition, all within one memory budget. See {@code docs/internals/storage.md}. */
package io.reachbench.server.engine.rocksdb;
