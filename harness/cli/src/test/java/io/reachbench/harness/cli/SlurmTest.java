package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sweeps and the {@code srun} launcher, against a real Slurm. */
@Tag("slow")
class SlurmTest {
    private static final String SWEEP =
            "sweep nocache farreach --modes uncapped -p servers=2 -p warmup=0 -p cache.size=100 -p recordcount=1000"
                    + " -p engine=memory -p db.passwd=hunter2 --scheduler slurm --out {}";

    @TempDir
    Path folder;

    @AutoClose
    private LocalSlurm slurm;

    private Path out;

    @BeforeEach
    void start() throws IOException {
        slurm = new LocalSlurm(folder.resolve("slurm"));
        out = folder.resolve("it's 100%a $out");
    }

    @Test
    void aJobThatIsKilledIsAFailedPointWhichAResumeMakesAgain() throws IOException {
        String words = SWEEP + " --vary operationcount=100,1500,200 -target 500";
        assertThat(sweep(words + " --sbatch=--partition=none").run().exits(1).err())
                .contains("sbatch", "nvalid partition");

        try (RunningCommand first = sweep(words).start()) {
            awaitLog(1, "nocache: uncapped");
            slurm.run("scancel {}_1", slurm.run("squeue -h -t running -o %F"));
            assertThat(first.finish().exits(1).err()).contains("operationcount=1500: its job ended as CANCELLED");
        }
        assertThat(results(out).requiredAt("/points/1/error").asText()).contains("CANCELLED");
        assertThat(results(out).get("runs").findValuesAsText("node")).hasSize(4).containsOnly(LocalSlurm.NODE);
        List<String> kept = results(out).get("runs").findValuesAsText("started");

        // A command that is killed leaves its jobs, and the next takes them up.
        try (RunningCommand second = sweep(words).start()) {
            second.awaitPrinted("Submitted 1 point as");
        }
        assertThat(sweep(words).run().exits(0).err()).contains("Taking up the job array");
        JsonNode runs = results(out).get("runs");
        assertThat(runs.findValuesAsText("started")).hasSize(6).containsAll(kept);
        assertThat(runs.findValues("plan").stream()
                        .map(plan -> plan.get("seed"))
                        .distinct())
                .hasSize(1);
        assertThat(SavedFiles.rows(out.resolve("points.csv"))).hasSize(6);
        assertThat(SavedFiles.contents(out).toString()).doesNotContain("hunter2");
    }

    @Test
    void ctrlCCancelsTheArray() throws IOException {
        try (RunningCommand running = sweep(
                        SWEEP + " --vary operationcount=100,1e6,2e6 -target 500 --until 3% --budget 1s")
                .start()) {
            awaitLog(1, "nocache: uncapped");
            running.signal("TERM");
            running.finish().exits(143);
        }
        Polling.await().until(() -> slurm.run("squeue -h").isEmpty());
        assertThat(results(out).get("runs")).hasSize(2);
    }

    @Test
    void srunLaunchesRolesAndClientsInsideAnAllocation() throws IOException {
        Path home = Cli.installIn(folder.resolve("home"), "");
        try (LoopbackCluster cluster = new LoopbackCluster(
                folder.resolve("lab"),
                "launcher=srun --overlap --unbuffered -N1 -n1 -w {host}",
                "home=" + home,
                "servers=1",
                "place.servers=" + LocalSlurm.NODE,
                "place.switch=" + LocalSlurm.NODE,
                "place.clients=" + LocalSlurm.NODE,
                "host." + LocalSlurm.NODE + ".address=127.0.0.1")) {
            sweep(
                            "compare farreach --modes uncapped -p warmup=0 -p operationcount=500 -p recordcount=100 -p cache.size=10 --out {} --cluster "
                                    + cluster.path())
                    .under(List.of("salloc", "-N1"))
                    .run()
                    .exits(0);
        }
        JsonNode run = results(out).requiredAt("/runs/0");
        assertThat(run.requiredAt("/outcomes/completed").asLong()).isEqualTo(500);
        assertThat(run.get("facts").toString()).contains(LocalSlurm.NODE);
    }

    private Launch sweep(String words) {
        return slurm.using(Cli.process(words, out).jvmOption(Launch.QUICK_START));
    }

    private void awaitLog(int task, String text) {
        Polling.await()
                .ignoreExceptions()
                .until(() ->
                        Files.readString(out.resolve("slurm/" + task + ".log")).contains(text));
    }
}
