package io.reachbench.runtime.topology;

import java.util.List;

/**
 * Why no record can be cached.
 *
 * @param warning in whole sentences
 * @param remedy the properties with which the cache takes some of the load, each as {@code name=value}
 */
public record UnusableCache(String warning, List<String> remedy) {}
