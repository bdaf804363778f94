package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
    @ParameterizedTest
    @CsvSource({
        "ycsb she, shell",
        "ycsb run farr, farreach",
        "ycsb run farreach -p recordc, recordcount=",
        "ycsb load --fr, --fresh"
    })
    void bashCompletes(String typed, String expected, @TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("script"), ycsb("completion").exits(0).out());
        String press = "source ./script; COMP_LINE=$*; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1));"
                + " _reachbench_complete; echo \"${COMPREPLY[*]}\"";
        List<String> command = new ArrayList<>(List.of("bash", "-c", press, "bash"));
        command.addAll(List.of(typed.split(" ", -1)));
        assertThat(Launch.of(command).in(folder).run().out().strip()).isEqualTo(expected);
    }
}
