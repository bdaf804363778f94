package io.reachbench.server.engine.rocksdb;

import io.reachbench.api.BadInputException;

/**
 * A RocksDB option as the user wrote it.
 *
 * @param description starts any error about it: {@code "OPTIONS:12: block_size=4k"}
 */
record GivenOption(String name, String value, String description) {
    BadInputException refused(String reason) {
        return new BadInputException(description + ": " + reason);
    }
}
