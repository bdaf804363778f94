package io.reachbench.harness.report.figure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class TypefaceTest {
    @Test
    void aLabelBreaksAtSpacesThenAfterPunctuationAndLastWithinAWord() throws IOException {
        try (Typeface font = new Typeface()) {
            double room = font.width("log-alone-2-sync", 7);

            assertThat(font.wrap("the popular hot-in", 7, room)).containsExactly("the popular", "hot-in");
            assertThat(font.wrap("log-alone-2-syncers", 7, room)).containsExactly("log-alone-2-", "syncers");
            assertThat(font.wrap("0".repeat(20), 7, room)).containsExactly("0".repeat(13), "0".repeat(7));
        }
    }
}
