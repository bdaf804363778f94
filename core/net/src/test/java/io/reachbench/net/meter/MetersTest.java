package io.reachbench.net.meter;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.metrics.Metrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetersTest {
    @TempDir
    Path proc;

    @Test
    void aThreadsTimeIsDividedInThreeAndOutlivesIt() throws IOException {
        ThreadMeter meter = new ThreadMeter(proc, () -> 1000);
        assertThat(meter.read()).isEmpty();
        write("schedstat", "600 150 9\n");
        write("status", "Name:\tswitch\nvoluntary_ctxt_switches:\t7\nnonvoluntary_ctxt_switches:\t2\n");
        Map<String, Long> expected = Map.of(
                Metrics.THREAD_CPU_NANOS.name(),
                600L,
                Metrics.THREAD_RUN_QUEUE_NANOS.name(),
                150L,
                Metrics.THREAD_SLEEP_NANOS.name(),
                250L,
                Metrics.THREAD_PREEMPTIONS.name(),
                2L);
        assertThat(meter.read()).isEqualTo(expected);
        Files.delete(proc.resolve("schedstat"));
        Files.delete(proc.resolve("status"));
        assertThat(meter.read()).isEqualTo(expected);
    }

    @Test
    void compilerAndEngineThreadsAreAddedUpEvenAfterTheyEnd() throws IOException {
        task(1, "C2 CompilerThre", 500);
        task(2, "C1 CompilerThre", 30);
        task(3, "rocksdb:low", 70);
        task(4, "server-loop-0", 9000);
        write("io", "wchar: 5\nwrite_bytes: 4096\ncancelled_write_bytes: 1\n");
        ProcessMeter meter = new ProcessMeter(proc);
        assertThat(meter.read())
                .containsEntry(Metrics.JIT_NANOS.name(), 530L)
                .containsEntry(Metrics.DISK_WRITTEN_BYTES.name(), 4096L);
        Files.move(proc.resolve("task/1"), proc.resolve("ended"));
        task(2, "C1 CompilerThre", 40);
        assertThat(meter.read())
                .containsEntry(Metrics.JIT_NANOS.name(), 540L)
                .containsEntry(Metrics.ENGINE_THREADS_CPU_NANOS.name(), 70L);
    }

    @Test
    void withoutProcTheJvmStillReports() {
        assertThat(new ProcessMeter(proc).read())
                .containsOnlyKeys(
                        Metrics.PROCESS_CPU_NANOS.name(), Metrics.GC_PAUSE_NANOS.name(), Metrics.JIT_NANOS.name());
        assertThat(MachineMeter.parse("", List.of(0))).isEmpty();
    }

    @Test
    void onlyTheCpusThatWeMayUseCount() {
        String stat = """
                cpu  900 900 900 900 900 900 900 900 0 0
                cpu0 100 100 100 100 100 100 100 100 0 0
                cpu1 1 2 4 8 16 32 64 128 0 0
                intr 1 2 3 4 5 6 7 8 9 10
                """;
        assertThat(MachineMeter.parse(stat, List.of(1)))
                .isEqualTo(Map.of("cpu1IdleNanos", 240_000_000L, Metrics.MACHINE_USED_NANOS.name(), 1_350_000_000L));
    }

    private void task(int id, String name, long cpuNanos) throws IOException {
        write("task/" + id + "/comm", name + "\n");
        write("task/" + id + "/schedstat", cpuNanos + " 1 1\n");
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(proc.resolve(name).getParent());
        Files.writeString(proc.resolve(name), text);
    }
}
