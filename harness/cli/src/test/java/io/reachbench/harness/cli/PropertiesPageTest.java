package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.harness.config.PropertiesPage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PropertiesPageTest {
    @Test
    void thePageSaysWhatIsDeclared() throws IOException {
        assertThat(Files.readAllLines(
                        Path.of(System.getProperty("reachbench.home"), "docs", "reference", "properties.md")))
                .withFailMessage("docs/reference/properties.md is stale. Regenerate it: %s", PropertiesPage.REGENERATE)
                .isEqualTo(ycsb("properties --markdown").exits(0).out().lines().toList());
    }
}
