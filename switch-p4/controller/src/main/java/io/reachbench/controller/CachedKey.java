package io.reachbench.controller;

import io.reachbench.protocol.Blob;
import java.nio.ByteBuffer;

/** A key and the slot that it has for one generation. */
final class CachedKey {
    private static final int COOKIE_PREFIX = 8;

    final Blob key;
    final int slot;
    final int generation;

    /** Whether its entry is installed and no eviction has begun. */
    boolean settled;

    /** The version that its server is known to have. A slot stays dirty after a write-back, so this saves repeats. */
    long writtenBack;

    CachedKey(Blob key, int slot, int generation) {
        this.key = key;
        this.slot = slot;
        this.generation = generation;
    }

    static CachedKey fromCookie(Blob cookie) {
        ByteBuffer in = ByteBuffer.wrap(cookie.array());
        return new CachedKey(
                Blob.of(cookie.array(), COOKIE_PREFIX, cookie.length() - COOKIE_PREFIX), in.getInt(), in.getInt());
    }

    /** A slot knows only a digest. With this cookie stored beside its entry, a new controller can still write the slot back. */
    Blob toCookie() {
        return Blob.of(ByteBuffer.allocate(COOKIE_PREFIX + key.length())
                .putInt(slot)
                .putInt(generation)
                .put(key.array())
                .array());
    }
}
