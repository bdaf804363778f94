package io.reachbench.runtime.threads;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Settings;
import io.reachbench.net.meter.CpuTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoreMapTest {
    @TempDir
    Path directory;

    @Test
    void withCoresToSpareEveryLoopHasItsOwnAndRocksDbStaysOffThem() {
        assertThat(plan(plain(12), 2, 16))
                .isEqualTo(new CoreMap(List.of(0, 1), 2, List.of(3, 4, 5, 6, 7, 8, 9), List.of(10, 11)));
        assertThat(plan(plain(8), 1, 2)).isEqualTo(new CoreMap(List.of(0), 1, List.of(2, 3), List.of(4, 5, 6, 7)));
    }

    @Test
    void eachRoleHasAPhysicalCoreToItself() throws IOException {
        CpuTopology machine = hyperthreaded(12, 12);
        CoreMap map = plan(machine, 1, 16);

        assertThat(map.describe()).isEqualTo("clients 0; switch 2; servers 4,6,8; engine threads 10");
        assertThat(map.sharing(machine)).isEmpty();
    }

    @Test
    void secondHyperthreadsComeBeforeSharedCpusAndBothAreReported() throws IOException {
        CpuTopology two = hyperthreaded(4, 4);
        CpuTopology one = hyperthreaded(2, 2);

        assertThat(plan(two, 1, 16).sharing(two)).containsExactly("one core as CPUs 0-1 among clients and servers");
        assertThat(plan(one, 1, 16).loops()).containsExactly(0, 1);
        assertThat(plan(plain(2), 1, 16).sharing(plain(2))).containsExactly("CPU 0 among clients and switch");
    }

    @Test
    void aQuotaLimitsHowManyCpusAreUsed() throws IOException {
        assertThat(plan(hyperthreaded(64, 4), 1, 16).describe())
                .isEqualTo("clients 0; switch 2; servers 4; engine threads 6");
    }

    @Test
    void theCoreOfACpuThatTheUserNamedIsLeftToIt() throws IOException {
        Settings named = Settings.empty().with("server.cores", "0");

        assertThat(CoreMap.around(List.of(), named, hyperthreaded(6, 6), new HostCpuDemand(1, 0, 1, 16))
                        .describe())
                .isEqualTo("clients 2; switch 4; servers 0; engine threads anywhere");
    }

    @Test
    void aSecondRunTakesOtherCoresAndOneThatFindsNoneTellsBoth() {
        CpuTopology machine = plain(7);
        Path file = directory.resolve("claims");
        try (CpuClaims first = new CpuClaims(file, machine);
                CpuClaims second = new CpuClaims(file, machine)) {
            assertThat(claim(first, machine).loops()).containsExactly(0, 1, 2);
            assertThat(first.sharing()).isEmpty();

            assertThat(claim(second, machine).loops()).containsExactly(3, 4, 5);
            // The first one's engine threads had all the rest.
            assertThat(second.sharing()).contains("the core of CPU 3-6 with another ReachBench process");

            try (CpuClaims third = new CpuClaims(file, machine)) {
                assertThat(claim(third, machine).loops()).containsExactly(0, 1, 2);
            }
            assertThat(first.sharing()).contains("the core of CPU 0-6 with another ReachBench process");
        }
        try (CpuClaims later = new CpuClaims(file, machine)) {
            assertThat(claim(later, machine).loops()).containsExactly(0, 1, 2);
            assertThat(later.sharing()).isEmpty();
        }
    }

    @Test
    void anotherProcessesClaimsCountUntilItIsKilled() throws IOException, InterruptedException {
        Path file = directory.resolve("claims");
        Process other = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Holder.class.getName(),
                        file.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (CpuClaims claims = new CpuClaims(file, plain(7))) {
            assertThat(other.inputReader().readLine()).isEqualTo("[0, 1, 2]");
            assertThat(claim(claims, plain(7)).loops()).containsExactly(3, 4, 5);
        } finally {
            other.destroyForcibly().waitFor();
        }
        try (CpuClaims claims = new CpuClaims(file, plain(7))) {
            assertThat(claim(claims, plain(7)).loops()).containsExactly(0, 1, 2);
        }
    }

    @Test
    void aRunThatCannotReadTheClaimsGoesOnAndSaysSo() {
        try (CpuClaims claims = new CpuClaims(directory.resolve("missing/claims"), plain(3))) {
            assertThat(claim(claims, plain(3)).loops()).containsExactly(0, 1, 2);
            assertThat(claims.sharing().orElseThrow()).contains("perhaps", "missing/claims");
        }
    }

    @Test
    void everyRoleGetsACpuHoweverFewThereAre() throws IOException {
        for (int cpus = 1; cpus <= 6; cpus++) {
            for (CpuTopology machine : List.of(plain(cpus), hyperthreaded(cpus, cpus), hyperthreaded(cpus, 1))) {
                for (int threads : List.of(1, 3, 64)) {
                    CoreMap map = plan(machine, threads, 16);
                    assertThat(map.clients()).isNotEmpty();
                    assertThat(map.servers()).isNotEmpty().noneMatch(map.background()::contains);
                    assertThat(map.switchCpu()).isBetween(0, cpus - 1);
                }
            }
        }
    }

    @Test
    void onOneHostOfSeveralOnlyWhatRunsThereGetsCpus() {
        CoreMap servers = CoreMap.around(List.of(), Settings.empty(), plain(8), new HostCpuDemand(0, 0, 0, 8));
        assertThat(servers.servers()).containsExactly(0, 1, 2, 3, 4, 5);
        assertThat(servers.background()).containsExactly(6, 7);

        CoreMap second = CoreMap.around(List.of(), Settings.empty(), plain(8), new HostCpuDemand(8, 4, 0, 0));
        assertThat(IntStream.range(0, 4).map(second::client)).containsExactly(4, 5, 6, 7);
    }

    /** Claims CPUs in the file, and keeps them until its input ends. */
    static final class Holder {
        public static void main(String[] args) throws IOException {
            System.out.println(
                    claim(new CpuClaims(Path.of(args[0]), plain(7)), plain(7)).loops());
            System.in.read();
        }
    }

    private static CoreMap claim(CpuClaims claims, CpuTopology machine) {
        return claims.claim(taken -> CoreMap.around(taken, Settings.empty(), machine, new HostCpuDemand(1, 0, 1, 1)));
    }

    private static CoreMap plan(CpuTopology machine, int threads, int servers) {
        return CoreMap.around(List.of(), Settings.empty(), machine, new HostCpuDemand(threads, 0, 1, servers));
    }

    private static CpuTopology plain(int cpus) {
        return new CpuTopology(IntStream.range(0, cpus).mapToObj(List::of).toList(), cpus);
    }

    /** As the kernel shows a machine whose neighbouring CPUs are one core. */
    private CpuTopology hyperthreaded(int cpus, int quota) throws IOException {
        for (int cpu = 0; cpu < cpus; cpu++) {
            Path topology = Files.createDirectories(directory.resolve("cpu" + cpu + "/topology"));
            Files.writeString(topology.resolve("thread_siblings_list"), (cpu & ~1) + "-" + (cpu | 1) + "\n");
        }
        return CpuTopology.read(directory, IntStream.range(0, cpus).boxed().toList(), quota);
    }
}
