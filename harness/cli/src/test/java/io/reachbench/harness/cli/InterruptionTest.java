package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.harness.config.Installation;
import io.reachbench.process.ChildProcess;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterruptionTest {
    @ParameterizedTest
    @CsvSource({"true, 143", "false, 1"})
    void aSignalsStatusGivesWayToAFailedCleanUp(boolean cleanedUp, int status) {
        try (ChildProcess child =
                ChildProcess.start("a JVM", Installation.child(Stopping.class.getName(), List.of("" + cleanedUp)))) {
            child.awaitExit(Duration.ofMinutes(1), () -> child.output().contains("waiting"));
            child.terminate();
            assertThat(child.exitStatus()).isEqualTo(status);
        }
    }

    /** Waits for a signal, as a role does. The argument says whether its clean-up then succeeds. */
    static final class Stopping {
        private Stopping() {}

        public static void main(String[] arguments) throws InterruptedException {
            Interruption interruption = Interruption.bySignal();
            interruption.defer();
            interruption.failUnless(() -> Boolean.parseBoolean(arguments[0]));
            System.out.println("waiting");
            while (!interruption.requested()) {
                Thread.sleep(5);
            }
            interruption.commandEnded();
        }
    }
}
