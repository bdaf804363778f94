package io.reachbench.client.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.reachbench.api.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import site.ycsb.BasicDB;
import site.ycsb.ByteIterator;
import site.ycsb.Status;
import site.ycsb.StringByteIterator;
import site.ycsb.WorkloadException;
import site.ycsb.generator.ScrambledZipfianGenerator;
import site.ycsb.generator.ZipfianGenerator;
import site.ycsb.measurements.Measurements;

/** Sets our workload beside YCSB's own. */
class StockYcsbTest {
    private static final class Recorder extends BasicDB {
        final List<String> inserts = new ArrayList<>();
        final Map<String, Integer> reads = new HashMap<>();

        @Override
        public Status insert(String table, String key, Map<String, ByteIterator> values) {
            inserts.add(key + new TreeMap<>(StringByteIterator.getStringMap(values)));
            return Status.OK;
        }

        @Override
        public Status read(String table, String key, Set<String> fields, Map<String, ByteIterator> result) {
            reads.merge(key, 1, Integer::sum);
            return Status.OK;
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "insertorder=hashed",
                "insertorder=ordered",
                "insertorder=ordered zeropadding=11 insertstart=99999900 fieldlength=7",
                "zeropadding=30 fieldnameprefix=f fieldcount=3 fieldlength=300"
            })
    void loadsTheSameKeysAndCheckableValues(String variant) throws WorkloadException {
        String properties = "recordcount=2000000000 dataintegrity=true " + variant;
        site.ycsb.Workload stock = stock(properties);
        Recorder expected = new Recorder();
        Script ours = new Script(Script.workload(properties).loadPhase());
        for (int i = 0; i < 1100; i++) {
            stock.doInsert(expected, null);
            String key = ours.nextKey();
            Row row = ours.operation.row();
            Map<String, String> fields = new TreeMap<>();
            for (int field = 0; field < row.fieldCount(); field++) {
                fields.put(row.name(field), row.value(field).toString());
            }
            assertThat(key + fields).isEqualTo(expected.inserts.get(i));
        }
    }

    /** YCSB's draws cannot be seeded, so the tolerance is six standard deviations of the difference. */
    @ParameterizedTest
    @ValueSource(strings = {"uniform", "zipfian", "latest", "sequential", "hotspot", "exponential"})
    void choosesEachKeyAsOften(String distribution) throws WorkloadException {
        String properties = "recordcount=200 operationcount=1 readproportion=1 updateproportion=0 requestdistribution="
                + distribution;
        int draws = 100_000;
        site.ycsb.Workload stock = stock(properties);
        Recorder expected = new Recorder();
        for (int i = 0; i < draws; i++) {
            stock.doTransaction(expected, null);
        }
        Map<String, Integer> counts = new Script(Script.workload(properties).runPhase()).countKeys(draws);
        assertThat(counts).hasSize(200);
        expected.reads.forEach((key, count) ->
                assertThat(counts.get(key)).as(key).isCloseTo(count, within((int) (6 * Math.sqrt(2.0 * count + 20)))));
    }

    /**
     * YCSB's scrambled generator would sum ten billion terms, so its ranks are compared, as {@code latest} draws them.
     */
    @ParameterizedTest
    @ValueSource(doubles = {0, 0.5, 0.9, 1.2})
    void zipfianconstantIsTheExponentOfYcsbsGenerator(double constant) {
        int draws = 100_000;
        ZipfianGenerator stock = new ZipfianGenerator(200, constant);
        int[] expected = new int[200];
        for (int i = 0; i < draws; i++) {
            expected[stock.nextValue().intValue()]++;
        }
        Map<String, Integer> counts = new Script(Script.workload(
                                "recordcount=200 insertorder=ordered requestdistribution=latest zipfianconstant="
                                        + constant)
                        .runPhase())
                .countKeys(draws);
        for (int age = 0; age < expected.length; age++) {
            assertThat(counts.getOrDefault("user" + (199 - age), 0)).isCloseTo(expected[age], within((int)
                    (6 * Math.sqrt(2.0 * expected[age] + 20))));
        }
    }

    /** The shares are 1 / zeta, over ten billion ranks or 1,000, and for zipfian a thousandth of the other requests. */
    @ParameterizedTest
    @CsvSource({
        "zipfian, 0.5, 0.0012",
        "zipfian, 0.9, 0.012",
        "zipfian, 1, 0.0433",
        "zipfian, 2, 0.608",
        "exactzipfian, 0.5, 0.0162"
    })
    void zipfianconstantSetsTheHottestKeysShare(String distribution, String constant, double share) {
        Map<String, Integer> counts = new Script(Script.workload(
                                "recordcount=1000 requestdistribution=" + distribution + " zipfianconstant=" + constant)
                        .runPhase())
                .countKeys(200_000);
        assertThat(Collections.max(counts.values()) / 200_000.0).isCloseTo(share, within(share / 10));
    }

    @Test
    void theNormalisingSumIsTheOneYcsbPrecomputed() {
        assertThat(GrayZipf.zeta(ScrambledZipfianGenerator.ITEM_COUNT))
                .isCloseTo(ScrambledZipfianGenerator.ZETAN, within(1e-8));
    }

    private static site.ycsb.Workload stock(String text) throws WorkloadException {
        Properties properties = new Properties();
        for (String property : text.split(" ", -1)) {
            properties.setProperty(property.split("=", -1)[0], property.split("=", -1)[1]);
        }
        Measurements.setProperties(properties);
        site.ycsb.Workload workload = new site.ycsb.workloads.CoreWorkload();
        workload.init(properties);
        return workload;
    }
}
