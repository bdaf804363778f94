package io.reachbench.server.rack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.server.engine.simulated.SimulatedEngine;
import io.reachbench.server.store.StoredRecord;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CopiesTest {
    private static final Bytes KEY = Bytes.of("k");

    private final SimulatedEngine engine = new SimulatedEngine(true);
    private final Copies copies = new Copies(engine);

    private static StoredRecord record(long version, int length) {
        return new StoredRecord().set(version, RecordShape.BARE, new byte[length], 0, length);
    }

    @Test
    void theNewestCopyOfAPeriodWinsAndALaterPeriodStartsAgain() {
        assertThat(copies.write(KEY, 1, record(6, 1))).isEqualTo(6);
        assertThat(copies.write(KEY, 1, record(4, 2))).isEqualTo(6);
        assertThatThrownBy(() -> copies.read(KEY, 2)).hasMessageContaining("no copy");

        assertThat(copies.write(KEY, 2, record(4, 2))).isEqualTo(4);
        assertThatThrownBy(() -> copies.write(KEY, 1, record(8, 1))).hasMessageContaining("after the next cut");
        assertThat(new Copies(engine).read(KEY, 2).contentLength()).isEqualTo(2);
    }

    @Test
    void dataWithACopyIsRefusedWithoutASwitchUntilASnapshotHasRemovedIt() {
        copies.write(KEY, 1, record(6, 1));
        copies.removeBefore(1);
        assertThatThrownBy(new Copies(engine)::requireEmpty)
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("shell nocache");

        copies.removeBefore(2);
        assertThatCode(new Copies(engine)::requireEmpty).doesNotThrowAnyException();
    }

    @Test
    void aFullServerRefusesOnlyNewKeys() {
        IntStream.range(0, Copies.MAX_COPIES).forEach(n -> copies.write(Bytes.of("k" + n), 1, record(2, 0)));

        assertThatThrownBy(() -> copies.write(KEY, 1, record(2, 0))).hasMessageContaining("limit of 100000");
        assertThat(copies.write(Bytes.of("k7"), 1, record(4, 0))).isEqualTo(4);
    }

    /** These bytes are on users' disks. */
    @Test
    void theStoredFormNeverChangesAndALaterOneIsRefused() {
        copies.write(KEY, 3, record(6, 1));
        Bytes stored = new Bytes();
        engine.get(Bytes.of("\0Kk"), stored);
        assertThat(stored.toArray())
                .asHexString()
                .isEqualTo("01" + "0000000000000003" + "0000000000000006" + "01" + "00");

        stored.array()[0] = 2;
        engine.put(Bytes.of("\0Kk"), stored);
        assertThatThrownBy(() -> new Copies(engine)).hasMessageContaining("format 2, from a later release");
    }
}
