package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.harness.config.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing that a command prints, saves or starts shows a password, and the store still gets it. */
class SecretsInOutputTest {
    private static final String SHORT =
            " -p recordcount=10 -p operationcount=20 -p warmup=0 -p readproportion=0" + " -p updateproportion=1";

    /** Every secret here begins so. */
    private static final String SECRET = "hunter2";

    private static final Setting<String> PASSWORD = Setting.text("db.passwd", "", "A password.");

    private final Database database = new Database(new ArrayList<>());
    private final StringBuilder printed = new StringBuilder();

    @TempDir
    Path folder;

    /** Like some drivers, it quotes the password when it complains. */
    private record Database(List<Map<String, String>> given) implements Binding {
        @Override
        public String name() {
            return "database";
        }

        @Override
        public String summary() {
            return "A store with a password.";
        }

        @Override
        public List<Setting<?>> settings() {
            return List.of(PASSWORD, Setting.family("db.", "Anything else."));
        }

        @Override
        public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
            given.add(settings.asMap());
            String complaint = "the password '" + settings.text(PASSWORD) + "' or '"
                    + settings.asMap().get("redis.password") + "' has expired";
            warnings.accept(complaint);
            return FakeStore.answering(operation -> {
                        if (settings.asMap().containsKey("db.fails")) {
                            throw new IllegalStateException(complaint);
                        }
                        return Status.OK;
                    })
                    .deployment();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "load", "compare", "run -p db.fails=1", "sweep --vary db.fails=1"})
    void propertiesFromAFileAndTheCommandLineAreMasked(String command, @TempDir Path inputs) throws IOException {
        Path file = Files.writeString(inputs.resolve("db"), "db.passwd=hunter2 one\nredis.password=hunter2three\n");
        runAndCollect(
                command + " database -P " + file + " -p db.url=db://ann:hunter2two@a/b" + SHORT + " --out " + folder);

        assertThat(database.given().get(0))
                .containsEntry("db.passwd", "hunter2 one")
                .containsEntry("db.url", "db://ann:hunter2two@a/b");
        assertThat(folder.resolve("results.json")).content().contains("db://ann:***@a/b");
        assertNoSecret();
    }

    @Test
    void aSweepOverUrlsShowsNoPasswordAndResumes() throws IOException {
        String sweep =
                "sweep database --vary db.url=db://ann:hunter2@a,db://ann:hunter2@b" + SHORT + " --out " + folder;
        runAndCollect(sweep + " --dry-run").exits(0);
        runAndCollect(sweep).exits(0);
        assertThat(database.given()).extracting(given -> given.get("db.url")).contains("db://ann:hunter2@b");
        database.given().clear();
        runAndCollect(sweep).exits(0);
        assertThat(database.given()).isEmpty();
        assertNoSecret();
    }

    @Test
    void aReportDoesNotRepeatWhatAnOlderVersionSaved(@TempDir Path old) throws IOException {
        Files.writeString(old.resolve("results.json"), """
                {"schema": 1, "command": ["run", "jdbc", "-p", "db.passwd=hunter2 one"],
                 "machine": {"jvmOptions": ["-Djavax.net.ssl.keyStorePassword=hunter2two"]},
                 "warnings": ["hunter2two is wrong"],
                 "runs": [{"binding": "jdbc", "mode": "uncapped", "point": {"db.url": "db://ann:hunter2three@a"},
                           "properties": {"redis.password": "hunter2four"},
                           "failureCauses": {"AUTH hunter2four failed": 3}, "errors": ["no login with hunter2 one"]}]}""");
        runAndCollect("report " + old + " --out " + folder).exits(0);
        assertThat(folder.resolve("runs.csv")).content().contains("no login with ***");
        assertThat(folder.resolve("report.html")).content().contains("db://ann:***@a", "AUTH *** failed");
        assertNoSecret();
    }

    @Tag("slow")
    @Test
    void theJvmsOptionsAreInNoResultOrRecording() throws Exception {
        finish(Cli.process("run basic --profile -p db.passwd=hunter2one" + SHORT + " --out {}", folder)
                .jvmOption("-Dredis.password=hunter2two")
                .environment("PGPASSWORD", "hunter2three"));
        assertThat(folder).isDirectoryContaining("glob:**.jfr");
        assertNoSecret();
    }

    @Tag("slow")
    @Test
    void jmhShowsNoSecretAndKeepsItsEarlierResults() throws Exception {
        Files.writeString(folder.resolve("jmh-result.json"), "[]");
        finish(Cli.process("bench CodecBenchmark.encode -f 1 -wi 0 -i 1 -r 10ms -rf json")
                .jvmOption("-Ddb.passwd=hunter2")
                .in(folder));
        assertThat(printed.toString()).contains("VM options").doesNotContain(SECRET);
        assertThat(SavedFiles.contents(folder).values())
                .hasSize(2)
                .contains("[]")
                .noneMatch(content -> content.contains(SECRET));
    }

    @Test
    void aChildGetsASecretOptionButNotOnItsCommandLine() throws Exception {
        String secret = "hunter2 \"'\\ #$HOME `id`\nEND\n";
        finish(Launch.ofMain(ParentAndChild.class, List.of("parent")).jvmOption("-Ddb.passwd=" + secret));
        assertThat(printed.toString()).isEqualTo("shown: false, value: " + secret);
    }

    /** Starts itself again as a child, which says what it was given. */
    static final class ParentAndChild {
        public static void main(String[] arguments) throws Exception {
            if (arguments.length > 0) {
                Installation.child(ParentAndChild.class.getName(), List.of())
                        .inheritIO()
                        .start()
                        .waitFor();
                return;
            }
            String line = ProcessHandle.current().info().commandLine().orElseThrow();
            System.out.print("shown: " + line.contains(SECRET) + ", value: " + System.getProperty("db.passwd"));
        }
    }

    private CommandResult runAndCollect(String command) {
        CommandResult result = Cli.with(database).run(command);
        printed.append(result.printed());
        return result;
    }

    private void finish(Launch command) {
        printed.append(command.run().exits(0).printed());
    }

    private void assertNoSecret() throws IOException {
        assertThat(printed.toString()).doesNotContain(SECRET);
        Map<String, String> files = SavedFiles.contents(folder);
        assertThat(files.keySet()).contains("report.html");
        assertThat(files.keySet())
                .filteredOn(name -> files.get(name).contains(SECRET))
                .isEmpty();
    }
}
