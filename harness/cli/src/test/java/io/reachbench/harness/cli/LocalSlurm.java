package io.reachbench.harness.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** A Slurm of one node on loopback, with a key of its own. Closing it stops it. */
final class LocalSlurm implements AutoCloseable {
    static final String NODE = "node1";

    private final Path configuration;
    private final Deque<RunningCommand> daemons = new ArrayDeque<>();

    /** Skips the test if it cannot start here. */
    LocalSlurm(Path folder) throws IOException {
        List<String> programs = Stream.of("munged", "slurmctld", "slurmd", "sbatch")
                .map(StoreProcess::assumeInstalled)
                .toList();
        Path key = Files.writeString(
                Files.createDirectories(folder).resolve("key"), UUID.randomUUID() + " " + UUID.randomUUID());
        Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------"));
        String user = System.getProperty("user.name");
        configuration = Files.writeString(folder.resolve("slurm.conf"), """
                ClusterName=test
                SlurmctldHost=localhost(127.0.0.1)
                SlurmctldPort=%3$d
                SlurmdPort=%4$d
                CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
                SlurmUser=%2$s
                SlurmdUser=%2$s
                AuthInfo=socket=%1$s/munge
                StateSaveLocation=%1$s/state
                SlurmdSpoolDir=%1$s/spool
                SlurmctldPidFile=%1$s/slurmctld.pid
                SlurmdPidFile=%1$s/slurmd.pid
                MailProg=/bin/true
                ProctrackType=proctrack/linuxproc
                TaskPlugin=task/none
                MpiDefault=none
                SchedulerParameters=batch_sched_delay=0
                SlurmdParameters=config_overrides
                NodeName=%5$s NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2
                PartitionName=lab Nodes=ALL Default=YES
                """.formatted(
                        folder, user, StoreProcess.freePort(), StoreProcess.freePort(), NODE));
        start(programs.get(0)
                + " --foreground --force --socket=munge --key-file=key --pid-file=munge.pid --seed-file=seed");
        Polling.await().until(() -> hasFailed() || Files.exists(folder.resolve("munge")));
        start(programs.get(1) + " -D");
        start(programs.get(2) + " -D -N " + NODE);
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        Polling.await().until(() -> hasFailed() || isIdle() || System.nanoTime() - deadline > 0);
        if (hasFailed() || !isIdle()) {
            String printed =
                    daemons.stream().map(daemon -> daemon.kill().printed()).collect(Collectors.joining());
            close();
            Assumptions.abort("Slurm cannot start on this machine:\n" + printed);
        }
    }

    Launch using(Launch launch) {
        return launch.environment("SLURM_CONF", configuration.toString());
    }

    String run(String words, Object... values) {
        return using(Launch.of(Cli.arguments(words, values))).run().out().strip();
    }

    @Override
    public void close() {
        if (!hasFailed()) {
            run("scancel --partition=lab");
            Polling.await().until(() -> run("squeue -h").isEmpty());
        }
        daemons.forEach(RunningCommand::close);
    }

    private void start(String words) {
        daemons.push(using(Launch.of(Cli.arguments(words)))
                .in(configuration.getParent())
                .start());
    }

    private boolean hasFailed() {
        return !daemons.stream().allMatch(RunningCommand::isAlive);
    }

    private boolean isIdle() {
        return run("sinfo -h -o %T").equals("idle");
    }
}
