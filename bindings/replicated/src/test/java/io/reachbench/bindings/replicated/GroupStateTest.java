package io.reachbench.bindings.replicated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.net.Counters;
import io.reachbench.protocol.batch.Frame;
import io.reachbench.protocol.batch.Operations;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.server.engine.simulated.SimulatedEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupStateTest {
    private static final long CLIENT = 7;

    /** Their keys fill several pages. */
    private static final int RECORDS = 3000;

    @TempDir
    Path directory;

    private final SimulatedEngine leaderEngine = new SimulatedEngine(true);
    private final SimulatedEngine followerEngine = new SimulatedEngine(true);
    private final GroupState leader = state(leaderEngine);
    private final GroupState follower = state(followerEngine);

    @BeforeEach
    void load() {
        for (GroupState state : List.of(leader, follower)) {
            state.apply(0, List.of(new ClientCall(1, Frame.OPEN, 0, CLIENT, 0, 0, new byte[0])), state == leader);
            for (int i = 0; i < RECORDS; i++) {
                write(state, i, RecordShape.BARE);
            }
        }
        assertThat(entries(followerEngine)).hasSizeGreaterThan(RECORDS);
    }

    @Test
    void aDeleteRemovesTheEntryFromEveryReplica() {
        int before = entries(leaderEngine).size();
        write(leader, 5, RecordShape.ABSENT);
        write(follower, 5, RecordShape.ABSENT);

        assertThat(entries(followerEngine)).hasSize(before - 1).isEqualTo(entries(leaderEngine));
    }

    @Test
    void aFollowerThatMissedDeletesLosesThoseRecordsWithTheSnapshot() throws IOException {
        for (int i = 0; i < RECORDS; i++) {
            if (i % 100 != 50) {
                write(leader, i, RecordShape.ABSENT);
            }
        }

        follower.restore(leader.applied(), snapshotOfTheLeader());
        followerEngine.restart();

        assertThat(entries(followerEngine)).hasSizeLessThan(RECORDS / 50).isEqualTo(entries(leaderEngine));
    }

    @Test
    void aDamagedSnapshotRemovesNothing() throws IOException {
        Path snapshot = snapshotOfTheLeader();
        Files.write(snapshot, Arrays.copyOf(Files.readAllBytes(snapshot), 10_000));
        List<String> before = entries(followerEngine);

        assertThatThrownBy(() -> follower.restore(leader.applied() + 1, snapshot))
                .hasMessageContaining("cut short");
        assertThat(entries(followerEngine)).isEqualTo(before);
    }

    private Path snapshotOfTheLeader() throws IOException {
        Path file = directory.resolve("snapshot");
        try (SnapshotFile.Writer out = new SnapshotFile.Writer(file);
                Engine.Snapshot frozen = leader.freeze()) {
            leader.copy(frozen, out, () -> false);
            out.finish();
        }
        return file;
    }

    private void write(GroupState state, int record, int shape) {
        Bytes batch = new Bytes();
        Bytes content = shape == RecordShape.ABSENT ? new Bytes() : Bytes.of("value");
        Operations.append(batch, Op.PUT, shape, Bytes.of("user".repeat(30) + record), content);
        long index = state.applied() + 1;
        state.apply(
                index, List.of(new ClientCall(1, Frame.BATCH, 0, CLIENT, index, 1, batch.toArray())), state == leader);
    }

    private static List<String> entries(Engine engine) {
        List<String> entries = new ArrayList<>();
        engine.scan(new Bytes(), (key, value) -> entries.add(hex(key) + "=" + hex(value)));
        return entries;
    }

    private static String hex(Bytes bytes) {
        return HexFormat.of().formatHex(bytes.toArray());
    }

    private static GroupState state(Engine engine) {
        return new GroupState(engine, PartitionLayout.hash(1).share(0), new Counters());
    }
}
