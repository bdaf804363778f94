package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportCommandTest {
    private final Cli cli = Cli.with(FakeStore.answering(operation -> Status.OK));

    @TempDir
    Path folder;

    @Test
    void aLaterReportIsTheSameAsTheRunsOwn() throws IOException {
        cli.run("load store -P workloads/workloada --out " + folder).exits(0);
        Path page = folder.resolve("report.html");
        Path first = Files.move(page, folder.resolve("first.html"));
        assertThat(cli.run("report " + folder).out().strip()).isEqualTo(page.toString());
        assertThat(page).hasSameBinaryContentAs(first);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                  | it is empty
            {"schema": 1, "runs": [{"binding": "a               | the JSON is cut off at line 1
            {"schema": 1, "runs": [],                           | the JSON is cut off at line 1
            {"schema": 1, "runs": []} {}                        | bad JSON at line 1
            [OVERALL], RunTime(ms), 1                           | bad JSON at line 1
            [1]                                                 | it has no schema number
            {"schema": 2, "runs": 7}                            | it has schema 2
            {"schema": 1}                                       | runs is missing
            {"schema": 1, "runs": [null]}                       | runs[0] should be an object
            {"schema": 1, "runs": [{"mode": "capped"}]}         | runs[0].binding is missing
            {"schema": 1, "runs": [{"binding": "a", "mode": "capped", "serverOps": [1, "x"]}]} | runs[0].serverOps[1] should be a number
            """)
    void aBadFileIsNamedWithItsCause(String content, String cause) throws IOException {
        Path good = Files.writeString(folder.resolve("good.json"), "{\"schema\": 1, \"runs\": []}");
        Path bad = Files.writeString(folder.resolve("bad.json"), content);
        CommandResult ran = cli.run("report " + good + " " + bad + " --out " + folder.resolve("out"))
                .exits(2);
        assertThat(ran.err()).contains(bad + ": " + cause);
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void aMissingFileIsBadInput() {
        CommandResult ran = cli.run("report " + folder).exits(2);
        assertThat(ran.err()).contains("results.json: no such file");
    }
}
