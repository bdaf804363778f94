package io.reachbench.protocol.partition;

import io.reachbench.api.Bytes;
import io.reachbench.api.Dataset;
import io.reachbench.api.Settings;
import java.util.function.ToIntFunction;

/** A binding that keeps each key on one server and can tell which, as server rotation needs. */
public interface Partitioned {
    /** Gives the number of a key's server, in data that was first stored under these settings. For one thread's use. */
    ToIntFunction<Bytes> serverOfKey(Settings settings, Dataset dataset);

    /**
     * The settings with everything switched off that adapts to the traffic. A cache that saw only two partitions'
     * requests would give them all its room.
     */
    Settings frozen(Settings settings);
}
