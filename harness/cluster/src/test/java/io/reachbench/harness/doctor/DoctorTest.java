package io.reachbench.harness.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.harness.doctor.Check.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DoctorTest {
    private static final long GB = 1 << 30;

    @TempDir
    Path root;

    @Test
    void aSystemThatSaysNothingIsNotBlamed() {
        Doctor doctor = new Doctor(root);
        assertThat(List.of(doctor.socketBuffers(1), doctor.load(2), doctor.hugePages(), doctor.dirtyPages()))
                .extracting(Check::verdict)
                .containsOnly(Verdict.UNKNOWN);
    }

    @Test
    void theRemedyForSmallBuffersLowersNoLimit() throws IOException {
        write("proc/sys/net/core/rmem_max", "212992");
        write("proc/sys/net/core/wmem_max", "8388608");
        Check check = new Doctor(root).socketBuffers(4 << 20);
        assertThat(check.found()).contains("208 KB");
        assertThat(check.remedy()).contains("sudo sysctl -w net.core.rmem_max=4194304 net.core.wmem_max=8388608");
        assertThat(new Doctor(root).socketBuffers(200_000).verdict()).isEqualTo(Verdict.OK);
    }

    @ParameterizedTest
    @CsvSource({"always [madvise] never, OK", "always madvise [never], ADVICE", "] [, UNKNOWN"})
    void hugePages(String modes, Verdict verdict) throws IOException {
        write("sys/kernel/mm/transparent_hugepage/enabled", modes);
        assertThat(new Doctor(root).hugePages().verdict()).isEqualTo(verdict);
    }

    @ParameterizedTest(name = "{0} GB, dirty_background_bytes={1}: {2}")
    @CsvSource({"16, 0, OK", "256, 0, ADVICE", "256, 1073741824, OK", "1, 0, ADVICE"})
    void dirtyPages(long memoryGb, String backgroundBytes, Verdict verdict) throws IOException {
        write("proc/meminfo", "MemTotal: 1 kB\nMemAvailable:   " + (memoryGb << 20) + " kB");
        write("proc/sys/vm/dirty_background_bytes", backgroundBytes);
        write("proc/sys/vm/dirty_background_ratio", "10");
        write("proc/sys/vm/dirty_bytes", "0");
        write("proc/sys/vm/dirty_ratio", "20");
        assertThat(new Doctor(root).dirtyPages().verdict()).isEqualTo(verdict);
    }

    @Test
    void coresAndOtherWork() throws IOException {
        List<Integer> four = List.of(0, 1, 2, 3);
        assertThat(Doctor.cores(four, 4, true).verdict()).isEqualTo(Verdict.OK);
        assertThat(Doctor.cores(four, 2, true).found()).contains("quota of 2");
        assertThat(Doctor.cores(List.of(0, 1), 2, true).verdict()).isEqualTo(Verdict.ADVICE);
        write("proc/loadavg", "1.50 0.10 0.10 1/100 42");
        assertThat(new Doctor(root).load(4).verdict()).isEqualTo(Verdict.ADVICE);
        assertThat(new Doctor(root).load(48).verdict()).isEqualTo(Verdict.OK);
    }

    @Test
    void theDiskIsJudgedWithoutCreatingAnything() throws IOException {
        assertThat(Doctor.disk(root, "ext4", 50 * GB).verdict()).isEqualTo(Verdict.OK);
        assertThat(Doctor.disk(root, "tmpfs", 50 * GB).verdict()).isEqualTo(Verdict.ADVICE);
        assertThat(Doctor.disk(root, "ext4", GB / 2).verdict()).isEqualTo(Verdict.FAILED);
        assertThat(Doctor.disk(root.resolve("not/yet")).found()).contains("free in " + root + " ");
        assertThat(root).isEmptyDirectory();
        write("file", "");
        assertThat(Doctor.disk(root.resolve("file/data")).verdict()).isEqualTo(Verdict.FAILED);
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text + "\n");
    }
}
