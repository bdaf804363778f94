package io.reachbench.harness.remote;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RemoteCommandTest {
    @Tag("slow")
    @Test
    void theAnswerCountsThoughTheLauncherLeavesItsOutputOpen() {
        List<String> launcher = List.of("sh", "-c", "sleep 20 & echo $!; sleep 0.2");
        RemoteHost host = new RemoteHost("a", launcher, "/nowhere", List.of(), Map.of(), List.of());
        List<String> lines = new RemoteCommand(host, List.of()).await(() -> false);
        assertThat(lines).hasSize(1);
        ProcessHandle.of(Long.parseLong(lines.get(0))).ifPresent(ProcessHandle::destroy);
    }
}
