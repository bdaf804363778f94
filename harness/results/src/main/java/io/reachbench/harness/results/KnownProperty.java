package io.reachbench.harness.results;

import java.util.Map;

/**
 * The properties that marks and diagnoses look for among those that a run recorded. Old files hold these names, so they
 * are part of the format. A test checks that the product still declares each.
 */
public enum KnownProperty {
    DATADIR("datadir"),
    SERVERS("servers"),
    SERVER_RATE("server.rate"),
    SERVER_CORES("server.cores"),
    PIN("pin"),
    ROCKSDB_CORES("rocksdb.cores"),
    PARTITION("partition"),
    CACHE_SIZE("cache.size"),
    CACHE_PRELOAD("cache.preload"),
    TRACE("trace"),
    TRACE_LOOKAHEAD("trace.lookahead"),
    TIMEOUT("timeout"),
    WAL("wal"),
    WAL_SYNCERS("wal.syncers"),
    RAFT_SYNC("raft.sync"),
    RAFT_READ("raft.read"),
    RAFT_ELECTION("raft.election");

    /** What the names of the properties that put roles on other hosts begin with. */
    public static final String PLACE_PREFIX = "place.";

    private final String key;

    KnownProperty(String key) {
        this.key = key;
    }

    public String key() {
        return key;
    }

    /** Its text, which is empty if it is unset or the run's binding has no such property. */
    public String in(Map<String, String> properties) {
        return properties.getOrDefault(key, "");
    }

    boolean isOn(Map<String, String> properties) {
        return in(properties).matches("(?i)true|on|yes");
    }

    public boolean isIn(Map<String, String> properties) {
        return properties.containsKey(key);
    }
}
