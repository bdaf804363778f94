package io.reachbench.client.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.reachbench.api.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import site.ycsb.BasicDB;
import site.ycsb.ByteIterator;
import site.ycsb.Status;
import site.ycsb.StringByteIterator;
import site.ycsb.WorkloadException;
import site.ycsb.generator.ScrambledZipfianGenerator;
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
