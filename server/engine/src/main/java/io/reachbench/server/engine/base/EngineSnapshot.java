package io.reachbench.server.engine.base;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import java.util.function.BiConsumer;

/** A snapshot that is released once, and refuses scans after that, since they could read freed memory. */
public final class EngineSnapshot implements Engine.Snapshot {
    private final BiConsumer<Bytes, Engine.Visitor> scan;
    private final Runnable release;
    private boolean closed;

    public EngineSnapshot(BiConsumer<Bytes, Engine.Visitor> scan, Runnable release) {
        this.scan = scan;
        this.release = release;
    }

    @Override
    public void scan(Bytes from, Engine.Visitor visitor) {
        if (closed) {
            throw new IllegalStateException("the snapshot is closed");
        }
        scan.accept(from, visitor);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            release.run();
        }
    }
}
