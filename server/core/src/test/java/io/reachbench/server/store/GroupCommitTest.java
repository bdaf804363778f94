package io.reachbench.server.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.Counters;
import io.reachbench.net.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class GroupCommitTest {
    private final SlowDisk disk = new SlowDisk();
    private final List<Long> sent = new ArrayList<>();
    private final GroupCommit replies = new GroupCommit(
            disk,
            1,
            new Environment((to, data, offset, length) -> sent.add(to), () -> 0, new Random(1), new Counters()));

    @Test
    void repliesLeaveInOrderAsTheirCommitsEnd() {
        reply(1, 3);
        assertThat(sent).isEmpty();
        disk.ended = 2;
        replies.commit();
        assertThat(sent).containsExactly(1L, 2L);
    }

    @Test
    void theServerWaitsOnceTooManyGroupsAreInFlight() {
        reply(1, GroupCommit.MAX_IN_FLIGHT - 1);
        assertThat(sent).isEmpty();
        reply(GroupCommit.MAX_IN_FLIGHT, GroupCommit.MAX_IN_FLIGHT);
        assertThat(sent).hasSize(GroupCommit.MAX_IN_FLIGHT).isSorted();
    }

    @Test
    void aFailureDropsEveryLaterGroupButLetsRefusalsOut() {
        reply(1, 3);
        disk.ended = 1;
        disk.failed = true;
        replies.commit();
        assertThatThrownBy(replies::requireHealthy).hasMessage("No space left on device");
        reply(9, 9);
        assertThat(sent).containsExactly(1L, 9L);
    }

    private void reply(long first, long last) {
        LongStream.rangeClosed(first, last).forEach(to -> {
            replies.send(to, new byte[1], 0, 1);
            replies.endRequest();
        });
    }

    private static final class SlowDisk implements Engine {
        long started;
        long ended;
        boolean failed;

        @Override
        public long startCommit(Runnable onEnd) {
            return ++started;
        }

        @Override
        public boolean isCommitted(long ticket) {
            if (ticket > ended && failed) {
                throw new RunFailedException("No space left on device");
            }
            return ticket <= ended;
        }

        @Override
        public void commit() {
            ended = started;
        }

        @Override
        public boolean get(Bytes key, Bytes value) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void put(Bytes key, Bytes value) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void scan(Bytes from, Visitor visitor) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Snapshot snapshot() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void sync() {
            commit();
        }

        @Override
        public void close() {}
    }
}
