package io.reachbench.server.datadir;

import io.reachbench.api.RunFailedException;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/**
 * The properties of the latest load that began in a data directory. Records also arrive in other ways, such as through a
 * cluster or from a snapshot, so this explains what a run finds there and proves nothing.
 */
public final class LastLoad {
    private LastLoad() {}

    static Path file(Path datadir) {
        return datadir.resolve("reachbench-load.properties");
    }

    /** Call it with the directory open. */
    public static void write(Path datadir, Map<String, String> properties) {
        try {
            Manifest.write(file(datadir), properties);
        } catch (IOException e) {
            throw new RunFailedException("cannot write " + file(datadir) + ": " + FileErrors.reason(e), e);
        }
    }

    /** Empty if there is none that can be read. */
    public static Map<String, String> read(Path datadir) {
        try {
            return Manifest.read(file(datadir));
        } catch (IOException e) {
            return Map.of();
        }
    }
}
