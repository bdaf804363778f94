package io.reachbench.bindings.replicated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.server.raftlog.segmented.SegmentedRaftLogOutputStream;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/** The segments are written by Ratis itself. */
class TornTailTest {
    private static final Path NAME = Path.of("segment");

    @Property(seed = "1", tries = 150)
    void onlyTheTornEntryIsCutWhereverItEnds(
            @ForAll @Size(min = 1, max = 4) List<@IntRange(max = 20_000) Integer> lengths,
            @ForAll @IntRange(max = 5000) int zeros,
            @ForAll long seed)
            throws IOException {
        byte[] whole = segment(lengths);
        int last = segment(lengths.subList(0, lengths.size() - 1)).length;
        // The checksum itself may end in zeros.
        int written = last + 1 + new Random(seed).nextInt(whole.length - Integer.BYTES - last);

        assertThat(TornTail.wholeBytes(Arrays.copyOf(Arrays.copyOf(whole, written), written + zeros), NAME))
                .isEqualTo(last);
        assertThat(TornTail.wholeBytes(Arrays.copyOf(whole, whole.length + zeros), NAME))
                .isEqualTo(whole.length + zeros);
    }

    @Tag("slow")
    @Property(seed = "1", tries = 150)
    void damageBeforeTheLastEntryIsNeverCut(
            @ForAll @Size(min = 2, max = 4) List<@IntRange(max = 300) Integer> lengths, @ForAll long seed)
            throws IOException {
        byte[] damaged = segment(lengths);
        int first = segment(List.of()).length;
        int last = segment(lengths.subList(0, lengths.size() - 1)).length;
        Random random = new Random(seed);
        damaged[first + random.nextInt(last - first)] ^= (byte) (1 << random.nextInt(8));

        assertThatThrownBy(() -> TornTail.wholeBytes(damaged, NAME))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("segment is damaged at byte");
    }

    @Property(seed = "1")
    void noContentFailsInAnotherWay(@ForAll byte[] content) throws IOException {
        assertThat(TornTail.wholeBytes(content, NAME)).isBetween(0, content.length);
    }

    private static byte[] segment(List<Integer> lengths) throws IOException {
        Path file = Files.createTempFile("segment", "");
        try {
            try (SegmentedRaftLogOutputStream out = new SegmentedRaftLogOutputStream(
                    file.toFile(), false, 1 << 17, 4096, ByteBuffer.allocate(1 << 17))) {
                for (int index = 0; index < lengths.size(); index++) {
                    byte[] data = new byte[lengths.get(index)];
                    new Random(index).nextBytes(data);
                    out.write(LogEntryProto.newBuilder()
                            .setTerm(1)
                            .setIndex(index)
                            .setStateMachineLogEntry(
                                    StateMachineLogEntryProto.newBuilder().setLogData(ByteString.copyFrom(data)))
                            .build());
                }
            }
            return Files.readAllBytes(file);
        } finally {
            Files.delete(file);
        }
    }
}
