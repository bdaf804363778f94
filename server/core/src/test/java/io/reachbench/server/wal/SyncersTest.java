package io.reachbench.server.wal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.RunFailedException;
import io.reachbench.net.Counters;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SyncersTest {
    private final Semaphore begun = new Semaphore(0);
    private final Semaphore mayEnd = new Semaphore(0);
    private final Counters counters = new Counters();

    private void slowSync() {
        begun.release();
        mayEnd.acquireUninterruptibly();
    }

    @Test
    void commitsThatArriveDuringASyncShareTheNextOne() {
        try (Syncers syncers = new Syncers(1, this::slowSync, counters)) {
            long first = syncers.request();
            begun.acquireUninterruptibly();
            syncers.request();
            long third = syncers.request();
            assertThat(syncers.commits().isCommitted(first)).isFalse();
            mayEnd.release();
            syncers.commits().await(first);
            assertThat(syncers.commits().isCommitted(third)).isFalse();
            mayEnd.release();
            syncers.commits().await(third);
        }
        assertThat(counters.read()).containsEntry("engineSyncs", 2L);
    }

    @Test
    void aFailedSyncWakesItsCallersAndFailsAllLaterCommits() {
        Runnable failing = () -> {
            slowSync();
            throw new RunFailedException("No space left on device");
        };
        try (Syncers syncers = new Syncers(2, failing, counters)) {
            Semaphore woken = new Semaphore(0);
            long ticket = syncers.request();
            assertThat(syncers.commits().whenEnded(ticket, woken::release)).isTrue();
            mayEnd.release();
            woken.acquireUninterruptibly();
            assertThatThrownBy(() -> syncers.commits().isCommitted(ticket)).hasMessage("No space left on device");
            assertThatThrownBy(syncers::request).hasMessage("No space left on device");
        }
    }

    @Test
    void aCommitThatOvertakesAFailingOneFailsToo() {
        DurableCommits commits = new DurableCommits(0);
        commits.succeed(1, 2);
        commits.succeed(5, 6);
        assertThat(commits.isCommitted(5)).isFalse();
        commits.fail(new RunFailedException("failed"));
        commits.succeed(3, 4);
        assertThat(commits.isCommitted(2)).isTrue();
        assertThatThrownBy(() -> commits.isCommitted(5)).hasMessage("failed");
    }
}
