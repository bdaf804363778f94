package io.reachbench.server.engine.rocksdb;

import java.nio.ByteBuffer;

/** A reused direct buffer. RocksDB takes either those or whole arrays, and arrays of the exact size would be garbage. */
final class DirectBytes {
    private ByteBuffer buffer = ByteBuffer.allocateDirect(4096);

    ByteBuffer copyOf(byte[] bytes, int from, int to) {
        return withRoom(to - from).put(bytes, from, to - from).flip();
    }

    /** Empty, with a capacity of at least {@code length}. */
    ByteBuffer withRoom(int length) {
        if (length > buffer.capacity()) {
            buffer = ByteBuffer.allocateDirect(length + length / 4);
        }
        return buffer.clear();
    }
}
