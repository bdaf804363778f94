package io.reachbench.server.datadir;

import io.reachbench.api.Settings;
import java.nio.file.Path;
import java.util.Map;

/** A binding whose whole state, once it is stopped, is the files in {@code datadir}. A copy of them spares a load. */
public interface Copyable {
    /** Where those files are. */
    Path datadir(Settings settings);

    /** What shapes those files, apart from the records. Bindings that give equal answers can use each other's data. */
    Map<String, String> storedForm(Settings settings);

    /** Whether the file is only ever read or deleted, so that a hard link is as good as a copy. */
    boolean neverChanges(Path file);
}
