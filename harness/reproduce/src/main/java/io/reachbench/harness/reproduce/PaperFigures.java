package io.reachbench.harness.reproduce;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/**
 * What the authors measured.
 *
 * @param scalingNotes FarReach's gains by row and number of servers
 */
record PaperFigures(String credit, List<Table> tables, Map<String, Map<String, Double>> scalingNotes) {
    /** @param rows each with its figure by column */
    record Table(String file, String table, Map<String, Map<String, Double>> rows) {}

    static PaperFigures bundled() {
        try (InputStream in = PaperFigures.class.getResourceAsStream("tofino.json")) {
            return new ObjectMapper().readValue(in, PaperFigures.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
