package io.reachbench.harness.results;

import java.util.Map;

/**
 * By which a sweep knows its own results.
 *
 * @param digest of all the planned runs, with their inputs
 * @param inputs the digest of each file that they read, and of the code, so that a refusal can say what changed
 */
public record Fingerprint(String digest, Map<String, String> inputs) {
    public static final Fingerprint NONE = new Fingerprint("", Map.of());
}
