package io.reachbench.client.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.Status;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoreWorkloadTest {
    private static final String CHECKED =
            "recordcount=1 insertorder=ordered fieldcount=2 dataintegrity=true updateproportion=0 ";
    private static final String SCANS = CHECKED + "readproportion=0 scanproportion=1 minscanlength=2 maxscanlength=2";

    @Test
    void proportionsAreWeightsAndTheUserIsToldTheMix() {
        CoreWorkload workload = Script.workload("readproportion=2 updateproportion=1 deleteproportion=1");
        Script script = new Script(workload.runPhase());
        Map<Action, Integer> counts = new EnumMap<>(Action.class);
        IntStream.range(0, 40_000).forEach(i -> counts.merge(script.transaction.begin(), 1, Integer::sum));
        assertThat(counts).containsOnlyKeys(Action.READ, Action.UPDATE, Action.DELETE);
        assertThat(counts.get(Action.READ)).isCloseTo(20_000, within(400));
        assertThat(counts.get(Action.DELETE)).isCloseTo(10_000, within(400));
        List<String> warnings = new ArrayList<>();
        workload.warn(warnings::add);
        assertThat(warnings).singleElement().asString().contains("50.0% read, 25.0% update, 25.0% delete");
    }

    @ParameterizedTest
    @CsvSource({
        "recordcount=10 insertstart=11 insertcount=1, insertstart=11 must be less than recordcount=10",
        "recordcount=10 insertstart=5 insertcount=6, insertcount=6 must not exceed recordcount=10",
        "readproportion=0 updateproportion=0, nothing to run",
        "minscanlength=9 maxscanlength=8, minscanlength=9 must not exceed maxscanlength=8",
        "dataintegrity=true fieldlengthdistribution=uniform, constant length",
        "fieldlengthdistribution=histogram fieldlengthhistogram=absent.txt, absent.txt: there is no such file"
    })
    void contradictionsAreNamed(String properties, String message) {
        assertThatThrownBy(() -> Script.workload(properties).runPhase())
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void onlyInsertsWithoutAGapBeforeThemExist() {
        InsertCounter inserts = new InsertCounter(new InsertRange(10, 0, 10, 0));
        List<InsertCounter.Ticket> tickets =
                IntStream.range(0, 5).mapToObj(i -> new InsertCounter.Ticket()).toList();
        assertThat(tickets.stream().map(inserts::begin)).containsExactly(10L, 11L, 12L, 13L, 14L);
        inserts.end(tickets.get(1), true);
        assertThat(inserts.existing()).isEqualTo(10);
        inserts.end(tickets.get(0), true);
        assertThat(inserts.existing()).isEqualTo(12);
        inserts.end(tickets.get(4), true);
        inserts.end(tickets.get(3), false);
        inserts.end(tickets.get(2), true);
        assertThat(inserts.existing()).isEqualTo(13);
    }

    @Test
    void readModifyWriteUpdatesTheKeyItRead() {
        Script script = new Script(Script.workload("readproportion=0 updateproportion=0 readmodifywriteproportion=1")
                .runPhase());
        String key = script.nextKey();
        assertThat(script.operation.kind()).isEqualTo(Operation.Kind.READ);
        assertThat(script.end(Status.OK)).isZero();
        assertThat(script.operation.kind()).isEqualTo(Operation.Kind.UPDATE);
        assertThat(script.operation.key()).hasToString(key);
        assertThat(script.end(Status.OK)).isEqualTo(Transaction.DONE);
    }

    @Test
    void integrityCatchesWrongValuesAndMissingFields() {
        assertThat(verdict(CHECKED + "readproportion=1", read -> addRecord(read, "user0")))
                .isEqualTo(Status.OK);
        assertThat(verdict(CHECKED + "readproportion=1", read -> addRecord(read, "user1")))
                .isEqualTo(Status.UNEXPECTED_STATE);
        assertThat(verdict(CHECKED + "readproportion=1", Operation::addResult)).isEqualTo(Status.UNEXPECTED_STATE);
        assertThat(verdict(CHECKED + "readproportion=1", read -> {})).isEqualTo(Status.UNEXPECTED_STATE);
    }

    @ParameterizedTest
    @CsvSource({
        "user0 user1, OK",
        "user1 user2, NOT_FOUND",
        "user0 user0, UNEXPECTED_STATE",
        "user1 user0, UNEXPECTED_STATE",
        "user0 user1 user2, UNEXPECTED_STATE"
    })
    void integrityChecksAScansOrderAndLength(String keys, Status expected) {
        assertThat(verdict(SCANS, scan -> List.of(keys.split(" ", -1)).forEach(key -> addRecord(scan, key))))
                .isEqualTo(expected);
    }

    @Test
    void integrityChecksScansThatReturnNoKeys() {
        assertThat(verdict(SCANS, scan -> addRecord(scan, "user0").key().clear()))
                .isEqualTo(Status.OK);
        assertThat(verdict(SCANS, scan -> {
                    Row row = addRecord(scan, "user0");
                    row.key().clear();
                    row.value(1).array()[50] ^= 1;
                }))
                .isEqualTo(Status.UNEXPECTED_STATE);
    }

    @Test
    void randomValuesDoNotCompressBeyondTheirAlphabet() {
        SplittableRandom random = new SplittableRandom(1);
        Bytes block = new Bytes();
        Bytes value = new Bytes();
        while (block.length() < 16_384) {
            RandomValues.fill(value, 128, random);
            block.append(value);
        }
        Deflater deflater = new Deflater();
        deflater.setInput(block.toArray());
        deflater.finish();
        assertThat(deflater.deflate(new byte[32_768])).isGreaterThan(16_384 * 7 / 10);
        deflater.end();
    }

    @Test
    void histogramBucketsAreMultiplesOfTheBlock() {
        Lengths lengths = LengthHistogram.parse("h", "BlockSize\t10\r\n0\t0\r\n1\t3\r\n\r\n4\t1 \r\n");
        SplittableRandom random = new SplittableRandom(1);
        assertThat(lengths.min()).isEqualTo(20);
        assertThat(IntStream.range(0, 10_000)
                        .map(i -> lengths.next(random))
                        .average()
                        .orElseThrow())
                .isCloseTo(27.5, within(0.5));
    }

    @Property(seed = "1")
    void aHistogramIsReadOrRefusedByName(@ForAll @Chars({'0', '1', '9', ' ', '\n', '-'}) String body) {
        try {
            assertThat(LengthHistogram.parse("h", "BlockSize 8\n" + body).next(new SplittableRandom(1)))
                    .isBetween(8, WorkloadSettings.MAX_FIELD_BYTES);
        } catch (BadInputException e) {
            assertThat(e).hasMessageStartingWith("h:");
        }
    }

    private static Status verdict(String properties, Consumer<Operation> store) {
        Script script = new Script(Script.workload(properties).runPhase());
        script.transaction.begin();
        store.accept(script.operation);
        script.operation.complete(Status.OK);
        return script.transaction.verdict();
    }

    private static Row addRecord(Operation operation, String key) {
        Row row = operation.addResult();
        row.key().set(Bytes.of(key));
        List<String> fields = List.of("field0", "field1");
        fields.forEach(field -> new Integrity(fields, 100, false).fill(row.add(field), row.key(), field));
        return row;
    }
}
