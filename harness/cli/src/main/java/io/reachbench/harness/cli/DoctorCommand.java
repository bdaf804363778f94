package io.reachbench.harness.cli;

import io.reachbench.harness.doctor.Check;
import io.reachbench.harness.doctor.Doctor;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description = {
            "Check whether this machine is fit to measure on.",
            "It prints remedies and applies none. The exit status is 1 only if runs would fail."
        })
final class DoctorCommand extends Subcommand {
    @Option(names = "--datadir", paramLabel = "DIR", description = "Where the data will go (default: ./data).")
    Path datadir = Path.of("data");

    @Override
    public Integer call() {
        List<Check> checks = Doctor.examine(datadir);
        PrintWriter out = ycsb.out;
        for (Check check : checks) {
            out.printf(
                    "%-9s%-16s%s%n", check.verdict().name().toLowerCase(Locale.ROOT), check.subject(), check.found());
            check.remedy().forEach(line -> out.println(" ".repeat(25) + line));
        }
        return checks.stream().anyMatch(check -> check.verdict() == Check.Verdict.FAILED) ? Ycsb.FAILED : 0;
    }
}
