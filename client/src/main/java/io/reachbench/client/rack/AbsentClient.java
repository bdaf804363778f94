package io.reachbench.client.rack;

import java.util.HexFormat;

/** A silent client whose records a recovery waits for, with where it kept them and why they were not replayed. */
public record AbsentClient(long id, String machine, String folder, String cause) {
    @Override
    public String toString() {
        return folder + "/" + HexFormat.of().toHexDigits(id) + ".records on " + machine + " (" + cause + ")";
    }
}
