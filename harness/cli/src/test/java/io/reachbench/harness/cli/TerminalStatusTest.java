package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TerminalStatusTest {
    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"", " --until 3% --budget 1s"})
    void aTerminalShowsTheFiguresAsTheyGo(String until, @TempDir Path folder) {
        String words =
                "compare farreach --modes capped -p server.rate=500 -p capped.settle=0 -p capped.duration=3s -p servers=4"
                        + " -p cache.size=100 --out {}" + until;
        assertThat(Cli.process(words, folder)
                        .jvmOption(Launch.QUICK_START)
                        .jvmOption("-Dreachbench.terminal=true")
                        .run()
                        .exits(0)
                        .err())
                .containsPattern(
                        "\\[[#-]{10}] \\d s  [1-9][\\d,]+ op/s  p99 [\\d.,]+ [um]s  hits [1-9]\\d%  server [0-3]: \\d\\d%");
    }
}
