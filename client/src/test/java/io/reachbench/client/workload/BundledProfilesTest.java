package io.reachbench.client.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Draws the requests of the bundled production workloads, and compares them with their sources' figures. */
class BundledProfilesTest {
    private static final int DRAWS = 40_000;
    private static final int RECORDS = 1000;

    @ParameterizedTest
    @CsvFileSource(resources = "twitter-figures.txt", delimiter = '|', numLinesToSkip = 2)
    void aClustersProfileHasItsMixSizesAndExponent(String line) throws IOException {
        List<String> figures = List.of(line.split(" ", -1));
        CoreWorkload workload = new CoreWorkload(profile("twitter/" + figures.get(0))
                .with("recordcount", "" + RECORDS)
                .with("operationcount", "" + DRAWS));
        Map<String, Integer> counts = new HashMap<>();
        Map<Operation.Kind, Double> drawn = new EnumMap<>(Operation.Kind.class);
        Set<String> sizes = new HashSet<>();
        workload.forEachRequest(1, (kind, key, bytes) -> {
            counts.merge(key.toString(), 1, Integer::sum);
            drawn.merge(kind, 1.0 / DRAWS, Double::sum);
            if (kind != Operation.Kind.DELETE) {
                sizes.add(key.length() + " " + bytes);
            }
        });
        assertThat(sizes).containsExactly(figures.get(1) + " " + figures.get(2));

        // The source's shares are rounded, and leave out those under 1%.
        Map<Operation.Kind, Double> mix = figures.stream()
                .skip(4)
                .map(share -> share.split(":", -1))
                .collect(Collectors.toMap(
                        share -> share[0].startsWith("get")
                                ? Operation.Kind.READ
                                : share[0].equals("delete") ? Operation.Kind.DELETE : Operation.Kind.UPDATE,
                        share -> Double.parseDouble(share[1]),
                        Double::sum));
        double total = mix.values().stream().mapToDouble(share -> share).sum();
        assertThat(drawn.keySet()).isEqualTo(mix.keySet());
        mix.forEach((kind, share) -> assertThat(drawn.get(kind)).isCloseTo(share / total, within(0.01)));

        double exponent = figures.get(3).equals("NA") ? 0.99 : Double.parseDouble(figures.get(3));
        for (int hottest : List.of(1, 100)) {
            assertThat(workload.hottestKeys(hottest).stream()
                                    .mapToDouble(key -> counts.getOrDefault(new String(key, StandardCharsets.UTF_8), 0))
                                    .sum()
                            / DRAWS)
                    .isCloseTo(harmonic(hottest, exponent) / harmonic(RECORDS, exponent), within(0.01));
        }
    }

    private static double harmonic(int ranks, double exponent) {
        return IntStream.rangeClosed(1, ranks)
                .mapToDouble(rank -> Math.pow(rank, -exponent))
                .sum();
    }

    /**
     * The laws' exact means are 36.39 bytes and 569.4 records. RocksDB's pull request 9711 measured 36.0 and 504.9, but there
     * one draw chose both the operation and the length, which left out the longest.
     */
    @Test
    void mixgraphHasItsMixAndMeans() throws IOException {
        Operation operation = new Operation(ended -> {});
        Transaction transaction = new CoreWorkload(profile("mixgraph"))
                .runPhase(() -> 0, 1)
                .join(new SplittableRandom(1))
                .apply(operation);
        LongSummaryStatistics keys = new LongSummaryStatistics();
        LongSummaryStatistics values = new LongSummaryStatistics();
        LongSummaryStatistics scans = new LongSummaryStatistics();
        for (int i = 0; i < 2_000_000; i++) {
            transaction.begin();
            keys.accept(operation.key().length());
            if (operation.kind() == Operation.Kind.UPDATE) {
                values.accept(operation.row().value(0).length());
            } else if (operation.kind() == Operation.Kind.SCAN) {
                scans.accept(operation.scanLength());
            }
            transaction.advance(Status.OK);
        }
        assertThat(List.of(keys.getMin(), keys.getMax())).containsOnly(48L);
        assertThat((double) values.getCount() / 2e6).isCloseTo(0.14, within(0.002));
        assertThat((double) scans.getCount() / 2e6).isCloseTo(0.03, within(0.001));
        assertThat(values.getAverage()).isCloseTo(36.39, within(0.3)).isCloseTo(36.0, Percentage.withPercentage(2));
        assertThat(scans.getAverage()).isCloseTo(569.4, within(20.0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b", "c", "d", "e", "f"})
    void thePapersShapesHaveItsSizesAndYcsbsMix(String letter) throws IOException {
        Settings paper = profile("farreach/" + letter);
        assertThat(new Mix(paper)).hasToString(new Mix(profile("workload" + letter)).toString());
        Set<String> sizes = new HashSet<>();
        new CoreWorkload(paper.with("operationcount", "1000"))
                .forEachRequest(1, (kind, key, bytes) -> sizes.add(key.length() + " " + bytes));
        assertThat(sizes).containsExactly("16 128");
    }

    private static Settings profile(String name) throws IOException {
        Properties properties = new Properties();
        try (Reader file = Files.newBufferedReader(Path.of(System.getProperty("reachbench.home"), "workloads", name))) {
            properties.load(file);
        }
        Settings settings = Settings.empty();
        for (String property : properties.stringPropertyNames()) {
            settings = settings.with(property, properties.getProperty(property));
        }
        return settings;
    }
}
