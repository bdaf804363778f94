package io.reachbench.protocol.control;

import java.nio.charset.StandardCharsets;

/**
 * Where a client keeps its preserved records.
 *
 * @param id is stored in the folder, and so stays the same when that is moved
 */
public record RecordFolder(long id, String machine, String path) {
    /** For a client whose records end with its process. */
    public static final RecordFolder NONE = new RecordFolder(0, "", "");

    private static final int MAX_TEXT_BYTES = 900;

    public RecordFolder {
        if ((machine + path).getBytes(StandardCharsets.UTF_8).length > MAX_TEXT_BYTES) {
            throw new IllegalArgumentException("its path has more than " + MAX_TEXT_BYTES + " bytes");
        }
    }

    @Override
    public String toString() {
        return path + " on " + machine;
    }
}
