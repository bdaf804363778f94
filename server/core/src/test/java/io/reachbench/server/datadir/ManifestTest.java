package io.reachbench.server.datadir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ManifestTest {
    private static final Path FILE = Path.of("partition.properties");

    /** Stored data must keep opening, so this text never changes. */
    private static final String FORMAT_1 = """
            # Written by ReachBench. Do not edit.
            format=1
            index=7
            servers=16
            checksum=8cc0a9c
            """;

    @Test
    void formatOneIsStillRead() throws IOException {
        assertThat(Manifest.parse(FORMAT_1, FILE)).isEqualTo(Map.of("index", "7", "servers", "16"));
    }

    @Test
    void everyTruncationIsNoticed() {
        for (int length = 0; length < FORMAT_1.length() - 1; length++) {
            String torn = FORMAT_1.substring(0, length);
            assertThatThrownBy(() -> Manifest.parse(torn, FILE)).isInstanceOf(Manifest.DamagedException.class);
        }
    }

    @Property(seed = "1", tries = 300)
    void anyTextSurvives(@ForAll String name, @ForAll String value) throws IOException {
        Map<String, String> entries = Map.of(name, value);
        assertThat(Manifest.parse(Manifest.format(entries), FILE)).isEqualTo(entries);
    }
}
