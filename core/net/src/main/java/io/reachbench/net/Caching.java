package io.reachbench.net;

import io.reachbench.api.Dataset;
import io.reachbench.api.Settings;
import java.util.List;
import java.util.Optional;

/** A binding with a cache, which can tell before it starts whether the cache will be of any use. */
public interface Caching {
    /**
     * Why no record can be cached.
     *
     * @param warning in whole sentences
     * @param remedy the properties with which the cache takes some of the load, each as {@code name=value}
     */
    record Uncacheable(String warning, List<String> remedy) {}

    Optional<Uncacheable> whyUncacheable(Settings settings, Dataset dataset);
}
