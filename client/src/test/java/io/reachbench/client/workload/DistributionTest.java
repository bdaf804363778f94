package io.reachbench.client.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.reachbench.client.workload.WorkloadSettings.Distribution;
import io.reachbench.client.workload.WorkloadSettings.InsertOrder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DistributionTest {
    @ParameterizedTest
    @ValueSource(doubles = {0, 0.5, 0.99, 1, 1.4})
    void exactZipfFitsTheLaw(double theta) {
        int items = 2000;
        int draws = 4_000_000;
        ExactZipf zipf = new ExactZipf(items, theta);
        SplittableRandom random = new SplittableRandom(7);
        int[] counts = new int[items];
        for (int i = 0; i < draws; i++) {
            counts[(int) zipf.next(random)]++;
        }
        double sum = IntStream.rangeClosed(1, items)
                .mapToDouble(k -> Math.pow(k, -theta))
                .sum();
        double chiSquared = 0;
        for (int k = 1; k <= items; k++) {
            double expected = draws * Math.pow(k, -theta) / sum;
            chiSquared += Math.pow(counts[k - 1] - expected, 2) / expected;
        }
        assertThat(chiSquared).isCloseTo(items, within(4 * Math.sqrt(2.0 * items)));
    }

    @Test
    void theTenThousandHottestOfTenMillionGetTheirCalculatedShare() {
        ExactZipf zipf = new ExactZipf(10_000_000, 0.99);
        SplittableRandom random = new SplittableRandom(7);
        long hot = LongStream.range(0, 2_000_000)
                .filter(i -> zipf.next(random) < 10_000)
                .count();
        assertThat(hot / 2e6).isCloseTo(GrayZipf.zeta(10_000) / GrayZipf.zeta(10_000_000), within(0.001));
    }

    @ParameterizedTest
    @ValueSource(strings = {"zipfian", "exactzipfian", "latest"})
    void hottestKeysAreTheOnesMostOftenChosen(String distribution) {
        CoreWorkload workload = Script.workload("recordcount=1e7 requestdistribution=" + distribution);
        List<String> mostChosen = new Script(workload.runPhase())
                .countKeys(200_000).entrySet().stream()
                        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                        .limit(5)
                        .map(Map.Entry::getKey)
                        .toList();
        assertThat(text(workload.hottestKeys(5))).isEqualTo(mostChosen);
    }

    @ParameterizedTest
    @EnumSource(Distribution.class)
    void staysWithinTheRecordsAtAnySize(Distribution distribution) {
        for (long records : new long[] {1, 2, 3, 50, 10_000_000_000L, WorkloadSettings.MAX_COUNT}) {
            CoreWorkload workload = Script.workload(
                    "insertorder=ordered recordcount=" + records + " requestdistribution=" + distribution);
            assertThat(new Script(workload.runPhase()).countKeys(500).keySet())
                    .allSatisfy(
                            key -> assertThat(Long.parseLong(key.substring(4))).isBetween(0L, records - 1));
            assertThat(text(workload.hottestKeys(100))).doesNotHaveDuplicates().hasSize((int) Math.min(100, records));
        }
    }

    @Test
    void zipfianFindsTheFewRecordsOfATableThatWillGrowEnormously() {
        Script script = new Script(Script.workload(
                        "recordcount=5 operationcount=1e15 insertproportion=1e-4 insertorder=ordered requestdistribution=zipfian")
                .runPhase());
        assertThat(script.countKeys(100)).containsOnlyKeys("user0", "user1", "user2", "user3", "user4");
    }

    @Property(seed = "1")
    void orderedKeysAreTheNumberPadded(@ForAll @LongRange long record, @ForAll @IntRange(min = 1, max = 30) int pad) {
        assertThat(new String(new KeyNames(InsertOrder.ORDERED, pad).of(record), UTF_8))
                .isEqualTo(String.format(Locale.ROOT, "user%0" + pad + "d", record));
    }

    @Property(seed = "1")
    void stripedKeysPutTheRemainderFirst(@ForAll @LongRange(max = WorkloadSettings.MAX_COUNT) long record) {
        assertThat(new String(new KeyNames(InsertOrder.STRIPED, 1).of(record), UTF_8))
                .isEqualTo(String.format(Locale.ROOT, "user%05d%014d", record % 65_536, record / 65_536));
    }

    @Property(seed = "1")
    void zipfianHashesRanksIntoAnySpan(@ForAll @LongRange(min = 1, max = WorkloadSettings.MAX_COUNT) long span) {
        long[] expected = LongStream.range(0, 10_000)
                .map(rank -> site.ycsb.Utils.fnvhash64(rank) % span)
                .distinct()
                .limit(Math.min(span, 20))
                .toArray();
        assertThat(new Popularity.ScrambledZipf(0, span, GrayZipf.YCSB_THETA)
                        .hottest(new RecordRange(span, 0, span), 20)
                        .toArray())
                .isEqualTo(expected);
    }

    @Test
    void samplesCoverTheKeyOrderEvenly() {
        List<String> striped = text(
                        Script.workload("recordcount=1e7 insertorder=striped").sampleKeys())
                .stream()
                .sorted()
                .toList();
        assertThat(striped.get(striped.size() / 16)).isEqualTo("user0409600000000000000");
        List<String> ordered =
                text(Script.workload("recordcount=1e10 insertorder=ordered").sampleKeys());
        assertThat(ordered.get(ordered.size() / 2)).isEqualTo("user5000000000");
    }

    private static List<String> text(List<byte[]> keys) {
        return keys.stream().map(key -> new String(key, UTF_8)).toList();
    }
}
