package io.reachbench.runtime.topology;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Settings;
import io.reachbench.protocol.Blob;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** A system under one set of settings. Every process of a cluster works out the same one. */
public interface Topology {
    default Settings settings() {
        return storage().settings();
    }

    /** The servers' data. */
    ServerStorage storage();

    /** In the order in which they start. They stop in the reverse order. */
    List<DeclaredRole> roles();

    ClientRole client();

    default List<RoleKind> kinds() {
        return roles().stream().map(DeclaredRole::kind).toList();
    }

    /** Throws {@link BadInputException} for what starting it would refuse, short of its data directory. */
    default void check() {
        roles().forEach(DeclaredRole::check);
        client().check();
        storage().check();
    }

    /** Present if each server holds all the data. Otherwise each holds one partition of the {@link #storage}. */
    default Optional<Replication> replication() {
        return Optional.empty();
    }

    /** Gives the number of a key's server, for one thread's use, if there is no {@link #replication}. */
    default ToIntFunction<Bytes> serverOfKey() {
        return storage().serverOfKey();
    }

    /**
     * Whether a write can be acknowledged before a server has it. Clients then keep records, and the role
     * {@value RoleKind#CONTROLLER} recovers writes from them and takes snapshots.
     */
    default boolean writesBack() {
        return false;
    }

    /** Whether a key's requests may go to other servers than its own. */
    default boolean servesKeysAnywhere() {
        return false;
    }

    /** Empty for a design that has no cache. */
    default Optional<CacheLimits> cache() {
        return Optional.empty();
    }

    /** The stored keys that its cache starts with. */
    default List<Blob> preloadedKeys() {
        return List.of();
    }

    /** Present if it has a cache that can hold none of the workload's records. */
    default Optional<UnusableCache> unusableCache() {
        return Optional.empty();
    }
}
