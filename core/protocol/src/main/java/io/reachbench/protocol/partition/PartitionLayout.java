package io.reachbench.protocol.partition;

import io.reachbench.protocol.Blob;
import io.reachbench.protocol.partition.Partitioning.Scheme;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Which server owns which tokens. It is chosen once and stored with the data. */
public record PartitionLayout(Partitioning partitioning, List<Long> firstTokens) {
    private static final String PREFIX = "range.prefix";
    private static final String TOKENS = "range.tokens";

    public static PartitionLayout hash(int servers) {
        Partitioning partitioning = new Partitioning(Scheme.HASH, servers, Blob.EMPTY);
        return new PartitionLayout(
                partitioning,
                IntStream.range(0, servers).mapToObj(partitioning::equalShare).toList());
    }

    /** Cuts the keys of {@code sample} into equal shares. */
    public static PartitionLayout range(int servers, List<byte[]> sample) {
        Partitioning partitioning = new Partitioning(Scheme.RANGE, servers, commonPrefix(sample));
        // Flipping the sign bit makes signed order the tokens' unsigned order.
        long[] sorted = sample.stream()
                .mapToLong(key -> partitioning.rangeToken(key, key.length) ^ Long.MIN_VALUE)
                .sorted()
                .toArray();
        List<Long> firstTokens = new ArrayList<>(List.of(0L));
        long previous = Long.MIN_VALUE;
        for (int server = 1; server < servers; server++) {
            long quantile = sorted.length == 0 ? previous : sorted[(int) ((long) sorted.length * server / servers)];
            // With fewer distinct tokens than servers, each still needs one of its own.
            previous = Math.min(Math.max(quantile, previous + 1), Long.MAX_VALUE - (servers - server));
            firstTokens.add(previous ^ Long.MIN_VALUE);
        }
        return new PartitionLayout(partitioning, List.copyOf(firstTokens));
    }

    /**
     * The inverse of {@link #toStored}.
     *
     * @throws IllegalArgumentException if the stored form is damaged
     */
    public static PartitionLayout fromStored(Scheme scheme, int servers, Map<String, String> stored) {
        if (scheme == Scheme.HASH) {
            return hash(servers);
        }
        List<Long> tokens = Arrays.stream(stored.getOrDefault(TOKENS, "").split(",", -1))
                .map(token -> Long.parseUnsignedLong(token, 16))
                .toList();
        boolean rising = IntStream.range(1, tokens.size())
                .allMatch(i -> Long.compareUnsigned(tokens.get(i - 1), tokens.get(i)) < 0);
        if (tokens.size() != servers || tokens.get(0) != 0 || !rising || !stored.containsKey(PREFIX)) {
            throw new IllegalArgumentException("expected a prefix and " + servers + " rising tokens from 0");
        }
        Blob prefix = Blob.of(HexFormat.of().parseHex(stored.get(PREFIX)));
        return new PartitionLayout(new Partitioning(scheme, servers, prefix), tokens);
    }

    /** What must be stored beside the scheme and the number of servers. */
    public Map<String, String> toStored() {
        if (partitioning.scheme() == Scheme.HASH) {
            return Map.of();
        }
        return Map.of(
                PREFIX, HexFormat.of().formatHex(partitioning.prefix().array()),
                TOKENS, firstTokens.stream().map(Long::toHexString).collect(Collectors.joining(",")));
    }

    /** One server's part. */
    public TokenRange share(int server) {
        long last = server + 1 == firstTokens.size() ? Partitioning.LAST_TOKEN : firstTokens.get(server + 1) - 1;
        return new TokenRange(partitioning, server, firstTokens.get(server), last);
    }

    /** The server that stores the key. */
    public int serverOf(byte[] key, int length) {
        return serverOf(partitioning.token(key, length, KeyDigest.high(key, length)));
    }

    /** The server that owns the token. */
    public int serverOf(long token) {
        int low = 0;
        // The comparisons are as good as random, so this search has no branch that depends on them.
        for (int left = firstTokens.size(); left > 1; left -= left / 2) {
            int middle = low + left / 2;
            low = firstTokens.get(middle) + Long.MIN_VALUE <= token + Long.MIN_VALUE ? middle : low;
        }
        return low;
    }

    private static Blob commonPrefix(List<byte[]> keys) {
        if (keys.isEmpty()) {
            return Blob.EMPTY;
        }
        byte[] first = keys.get(0);
        int length = first.length;
        for (byte[] key : keys) {
            int mismatch = Arrays.mismatch(first, 0, length, key, 0, Math.min(length, key.length));
            length = mismatch < 0 ? length : mismatch;
        }
        return Blob.of(first, 0, length);
    }
}
