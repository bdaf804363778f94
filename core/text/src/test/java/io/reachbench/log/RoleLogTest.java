package io.reachbench.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.text.Secrets;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

class RoleLogTest {
    private static final String RATIS = "org.apache.ratis.grpc.GrpcLogAppender";
    private final List<String> entries = new ArrayList<>();
    private final Secrets secrets = new Secrets();
    private Instant now = Instant.EPOCH;
    private final RoleLog log = new RoleLog(entries::add, secrets, () -> now);

    @Test
    void slf4jReachesOnlyAnOpenLog() {
        Logger ours = LoggerFactory.getLogger(RoleLogTest.class);
        Logger library = LoggerFactory.getLogger(RATIS);
        library.error("before");
        RoleLog open = RoleLog.open(entries::add, secrets);
        try (open) {
            ours.debug("detail");
            ours.info("server {} is listening", 3);
            library.info("chatter");
            library.warn("no answer from {}", "s1", new IOException("outer", new IOException("refused")));
        }
        library.error("after");
        assertThat(entries)
                .map(entry -> entry.replaceFirst("^\\S+Z ", ""))
                .containsExactly(
                        "server 3 is listening",
                        "WARN GrpcLogAppender: no answer from s1: java.io.IOException: outer: java.io.IOException: refused");
    }

    @Test
    void retriesDoNotBuryAnotherMessage() {
        for (int i = 0; i < 100_000; i++) {
            log.write(RATIS, Level.WARN, "replica-1: cannot append entry " + i, null);
        }
        log.write(RATIS, Level.WARN, "replica-2: cannot append entry 5", null);
        assertThat(entries).hasSize(18);
        assertThat(entries.get(16)).contains("(65536 times)");
        assertThat(entries.get(17)).endsWith("GrpcLogAppender: replica-2: cannot append entry 5");

        now = now.plusSeconds(61);
        log.write(RATIS, Level.WARN, "replica-1: cannot append entry 7", null);
        assertThat(entries).as("a later outage is news").hasSize(19);
    }

    @Tag("slow")
    @Test
    void librariesCannotFillTheDiskOrSilenceTheRole() {
        long[] written = {0};
        String[] last = {""};
        RoleLog counted = new RoleLog(
                entry -> {
                    written[0] += entry.length();
                    last[0] = entry;
                },
                secrets,
                () -> now);
        for (int i = 0; i < 6000; i++) {
            counted.write(RATIS, Level.WARN, "s-" + i + "-".repeat(5000), null);
        }
        assertThat(written[0]).isBetween((long) RoleLog.MAX_LIBRARY_CHARS, RoleLog.MAX_LIBRARY_CHARS + 5000L);
        assertThat(last[0]).endsWith("The rest is dropped.");
        counted.write(RoleLogTest.class.getName(), Level.INFO, "stopping", null);
        assertThat(last[0]).endsWith(" stopping");
    }

    @Test
    void anErrorHasIndentedFramesAndNoSecret() {
        secrets.learn("token", "0123abcd");
        log.write(RATIS, Level.ERROR, "sent password=hunter2 to s1", new IOException("refused 0123abcd"));
        assertThat(entries)
                .singleElement()
                .asString()
                .contains("refused ***", "\n\tat ")
                .doesNotContain("hunter2", "0123abcd");
    }
}
