package io.reachbench.server.batch;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.protocol.batch.Operations;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.server.engine.simulated.SimulatedEngine;
import io.reachbench.server.store.StoredRecord;
import io.reachbench.server.store.TombstoneSweep;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TombstoneSweepTest {
    private static final Bytes TOMBSTONE =
            new StoredRecord().start(0, RecordShape.ABSENT).bytes();

    private final SimulatedEngine engine = new SimulatedEngine(true);

    @Test
    void emptyRecordsAndTheServersOwnEntriesStay() {
        engine.put(Bytes.of("\0own"), TOMBSTONE);
        engine.put(Bytes.of("deleted"), TOMBSTONE);
        engine.put(
                Bytes.of("empty"), new StoredRecord().start(0, RecordShape.BARE).bytes());

        new TombstoneSweep(engine).scan(new Bytes(), (key, value) -> true);

        assertThat(keys()).containsExactly("\0own", "empty");
    }

    @Test
    void aScanRemovesABoundedNumberAndASweepAsManyAsItIsAsked() {
        for (int i = 0; i < 5000; i++) {
            engine.put(Bytes.of("k".repeat(1000) + i), TOMBSTONE);
        }
        TombstoneSweep sweep = new TombstoneSweep(engine);

        sweep.scan(new Bytes(), (key, value) -> true);
        int left = keys().size();
        assertThat(left).isBetween(3900, 4000);

        sweep.sweep(new Bytes(), 3000);
        assertThat(keys()).hasSize(left - 3000);
        sweep.sweep(new Bytes(), 3000);
        assertThat(keys()).isEmpty();
    }

    @Test
    void anEngineWithoutRemoveKeepsADeletedRecordAsATombstone() {
        Engine old = new WithoutRemove();
        Bytes batch = new Bytes();
        Operations.append(batch, Op.PUT, RecordShape.BARE, Bytes.of("key"), Bytes.of("value"));
        Operations.append(batch, Op.PUT, RecordShape.ABSENT, Bytes.of("key"), new Bytes());
        Operations operations = new Operations();
        operations.open(batch.array(), 0, batch.length());

        new BatchWriter(old, true).apply(operations, new Bytes());
        new TombstoneSweep(old).sweep(new Bytes(), 10);

        assertThat(keys()).containsExactly("key");
        assertThat(new StoredRecord().load(old, Bytes.of("key")).shape()).isEqualTo(RecordShape.ABSENT);
    }

    private List<String> keys() {
        List<String> keys = new ArrayList<>();
        engine.scan(new Bytes(), (key, value) -> keys.add(key.toString()));
        return keys;
    }

    private final class WithoutRemove implements Engine {
        @Override
        public boolean get(Bytes key, Bytes value) {
            return engine.get(key, value);
        }

        @Override
        public void put(Bytes key, Bytes value) {
            engine.put(key, value);
        }

        @Override
        public void scan(Bytes from, Visitor visitor) {
            engine.scan(from, visitor);
        }

        @Override
        public Snapshot snapshot() {
            return engine.snapshot();
        }

        @Override
        public void commit() {}

        @Override
        public void sync() {}

        @Override
        public void close() {}
    }
}
