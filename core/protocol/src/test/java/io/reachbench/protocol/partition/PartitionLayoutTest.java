package io.reachbench.protocol.partition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.protocol.Blob;
import io.reachbench.protocol.partition.Partitioning.Scheme;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.ByteRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class PartitionLayoutTest {
    @Property(seed = "1")
    void rangeTokensKeepKeyOrder(
            @ForAll @Size(max = 2) @ByteRange(min = -1, max = 1) byte[] prefix,
            @ForAll @Size(max = 12) @ByteRange(min = -1, max = 1) byte[] a,
            @ForAll @Size(max = 12) @ByteRange(min = -1, max = 1) byte[] b) {
        Partitioning range = new Partitioning(Scheme.RANGE, 1, Blob.of(prefix));
        int tokens = Long.compareUnsigned(range.rangeToken(a, a.length), range.rangeToken(b, b.length));
        assertThat(tokens * Integer.signum(Arrays.compareUnsigned(a, b))).isNotNegative();
    }

    @Property(seed = "2", tries = 200)
    void anySampleGivesEachServerTokensAndSurvivesStorage(
            @ForAll @Size(max = 20) List<@Size(max = 10) byte[]> sample,
            @ForAll @IntRange(min = 1, max = 512) int servers) {
        PartitionLayout layout = PartitionLayout.range(servers, sample);
        assertThat(PartitionLayout.fromStored(Scheme.RANGE, servers, layout.toStored()))
                .isEqualTo(layout);
    }

    @Test
    void rangesHoldEqualShares() {
        List<byte[]> keys = IntStream.range(0, 1600)
                .mapToObj(n -> ("user" + (10_000 + n)).getBytes(UTF_8))
                .toList();
        PartitionLayout layout = PartitionLayout.range(16, keys);
        for (int n = 0; n < keys.size(); n++) {
            TokenRange share = layout.share(n / 100);
            long token = layout.partitioning().token(keys.get(n), keys.get(n).length, 0);
            assertThat(Long.compareUnsigned(token, share.firstToken())).isNotNegative();
            assertThat(Long.compareUnsigned(token, share.lastToken())).isNotPositive();
        }
    }

    @Test
    void damagedBoundariesAreRefused() {
        assertThatThrownBy(() -> PartitionLayout.fromStored(
                        Scheme.RANGE, 3, Map.of("range.prefix", "", "range.tokens", "0,9,8")))
                .hasMessageContaining("rising");
    }

    /** Stored data is placed by these. The digest is XXH3's published value for the empty input. */
    @Test
    void hashPlacementNeverChanges() {
        assertThat(KeyDigest.high(new byte[0], 0)).isEqualTo(0x2D06800538D394C2L);
        assertThat(PartitionLayout.hash(3).firstTokens()).containsExactly(0L, 0x5555555555555555L, 0xAAAAAAAAAAAAAAAAL);
    }
}
