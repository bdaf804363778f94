package io.reachbench.server.wal;

import io.reachbench.api.Settings;
import io.reachbench.server.engine.EngineContract;
import java.nio.file.Files;
import java.nio.file.Path;

class LoggedEngineTest extends EngineContract {
    @Override
    protected Settings settings() {
        // The contract commits thousands of times, which is slow on a disk.
        String inMemory = Files.isWritable(Path.of("/dev/shm")) ? "/dev/shm" : "";
        return Settings.empty()
                .with("wal.dir", inMemory)
                .with("wal", "external")
                .with("wal.syncers", "2")
                .with("wal.size", "8MB");
    }
}
