package io.reachbench.server.wal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The external log on a {@link SimulatedDisk} that loses what was not forced. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PowerLossTest {
    private static final int CRASHES = Integer.getInteger("wal.crashes", 40);
    private static final int CRASHES_PER_DISK = 5;
    private static final Settings EXTERNAL =
            Settings.empty().with("wal", "external").with("wal.size", "256KB");

    @TempDir
    Path directory;

    private SimulatedDisk machine = new SimulatedDisk(1, true);
    private int[] acknowledged = new int[Writers.COUNT];

    @Tag("slow")
    @Test
    void noAcknowledgedWriteIsLost() {
        int torn = 0;
        int inRecovery = 0;
        long checked = 0;
        for (int seed = 0; seed * CRASHES_PER_DISK < CRASHES; seed++) {
            Random random = new Random(31L * seed + 7);
            Path data = directory.resolve("disk-" + seed);
            machine = new SimulatedDisk(random.nextLong(), seed % 4 != 3);
            acknowledged = new int[Writers.COUNT];
            for (int crash = 0; crash < CRASHES_PER_DISK; crash++) {
                Settings settings = EXTERNAL.with("wal.syncers", Integer.toString(1 << random.nextInt(4)))
                        .with("server.batch", random.nextInt(4) == 0 ? "1" : "256");
                Engine engine = machine.open(settings, data);
                machine.runFor(1 + random.nextInt(600));
                writeUntilItFails(engine, "the power is off");
                inRecovery += crashWhileRecovering(random, data);
                machine.runFor(Long.MAX_VALUE);
                try (Engine recovered = machine.open(random.nextBoolean() ? settings : Settings.empty(), data)) {
                    assertWhole(recovered);
                } catch (AssertionError e) {
                    throw new AssertionError("seed " + seed + ", crash " + crash, e);
                }
            }
            torn += machine.tornWrites();
            checked += Arrays.stream(acknowledged).sum();
        }
        assertThat(torn).isPositive();
        assertThat(inRecovery).isPositive();
        System.out.printf(
                "%d power cuts and %d more in recovery, %d torn writes, %d commits kept%n",
                CRASHES, inRecovery, torn, checked);
    }

    private int crashWhileRecovering(Random random, Path data) {
        int crashes = 0;
        while (random.nextBoolean()) {
            machine.runFor(1 + random.nextInt(8));
            try {
                machine.open(Settings.empty(), data).close();
            } catch (RunFailedException e) {
                assertThat(e).hasMessage("the power is off");
                crashes++;
            }
        }
        return crashes;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 9, 30})
    void aFailedForceIsFinalAndNeverAcknowledged(int nth) {
        Engine engine = machine.open(EXTERNAL.with("wal.syncers", "3"), directory);
        machine.failForce(nth);
        writeUntilItFails(engine, "cannot write the log in " + directory + ".*: Input/output error");
        machine.cutPower(true);
        machine.runFor(Long.MAX_VALUE);
        try (Engine recovered = machine.open(EXTERNAL, directory)) {
            assertWhole(recovered);
        }
    }

    @Test
    void handlesThatWriteOneKeyAreReplayedInTheOrderThatReadersSaw() {
        Engine engine = machine.open(EXTERNAL, directory);
        Engine other = engine.share().orElseThrow();
        engine.put(Bytes.of("key"), Bytes.of("put first"));
        engine.get(Bytes.of("key"), new Bytes());
        other.put(Bytes.of("key"), Bytes.of("committed first"));
        other.commit();
        engine.commit();
        Bytes seen = new Bytes();
        engine.get(Bytes.of("key"), seen);
        crash(engine);
        try (Engine recovered = machine.open(EXTERNAL, directory)) {
            Bytes replayed = new Bytes();
            recovered.get(Bytes.of("key"), replayed);
            assertThat(replayed).hasToString(seen.toString());
        }
    }

    @Test
    void damageToWhatWasForcedIsRefusedUntilItIsRepaired() throws IOException {
        Engine engine = machine.open(EXTERNAL, directory);
        // A segment holds three of these, so two are sealed and the third is full.
        for (int i = 0; i < 9; i++) {
            engine.put(Bytes.of("key" + i), Bytes.of("value"));
            engine.commit();
        }
        crash(engine);
        Random random = new Random(1);
        for (int commit = 1; commit < 9; commit++) {
            int at = (1 + (commit - 1) % 3) * SegmentFormat.BLOCK + random.nextInt(65);
            assertRefused((commit - 1) / 3, bytes -> flip(bytes, at), "commit " + commit + " was forced to disk");
        }
        assertRefused(2, bytes -> flip(bytes, 20), "segment-2 is damaged");
        assertRefused(2, bytes -> Arrays.copyOf(bytes, SegmentFormat.BLOCK), "segment-2 was cut short");
        assertRefused(0, bytes -> withVersion(bytes, 3), "format 3, from a later release");
        Path aside = Files.move(segment(2), directory.resolve("aside"));
        assertThatThrownBy(() -> machine.open(EXTERNAL, directory)).hasMessageContaining("segment-2 is missing");
        Files.move(aside, segment(2));
        try (Engine recovered = machine.open(EXTERNAL, directory)) {
            for (int i = 0; i < 9; i++) {
                assertThat(recovered.get(Bytes.of("key" + i), new Bytes())).isTrue();
            }
        }
    }

    @Test
    void aLogInFormatOneIsReplayed() throws IOException {
        Engine engine = machine.open(EXTERNAL, directory);
        engine.put(Bytes.of("key"), Bytes.of("value"));
        engine.commit();
        crash(engine);
        for (int index = 0; Files.exists(segment(index)); index++) {
            Files.write(segment(index), withVersion(Files.readAllBytes(segment(index)), 1));
        }
        try (Engine recovered = machine.open(EXTERNAL, directory)) {
            assertThat(recovered.get(Bytes.of("key"), new Bytes())).isTrue();
        }
    }

    @Test
    void anEngineThatCannotRemoveSaysSoAndNothingIsLogged() {
        machine.refuseRemovals();
        Engine engine = machine.open(EXTERNAL, directory);
        engine.put(Bytes.of("key"), Bytes.of("value"));
        assertThat(engine.remove(Bytes.of("key"))).isFalse();
        engine.commit();
        crash(engine);
        try (Engine recovered = machine.open(EXTERNAL, directory)) {
            assertThat(recovered.get(Bytes.of("key"), new Bytes())).isTrue();
        }
    }

    @Test
    void aLoggedRemovalIsNeverSkipped() throws IOException {
        Engine engine = machine.open(EXTERNAL, directory);
        engine.remove(Bytes.of("key"));
        engine.commit();
        crash(engine);
        machine.refuseRemovals();
        assertThatThrownBy(() -> machine.open(EXTERNAL, directory)).hasMessageContaining("no longer can");
        assertThat(segment(0)).exists();
    }

    /** These bytes are on users' disks. */
    @Test
    void theStoredFormNeverChanges() {
        LogRecords puts = new LogRecords();
        puts.add(Bytes.of("k"), Bytes.of("ab"));
        ByteBuffer batch = SegmentFormat.allocate(SegmentFormat.BLOCK);
        SegmentFormat.encode(0x1d, new SegmentFormat.Header(5, 6, 4, 3, puts.bytes.length()), puts.bytes, batch);
        assertThat(hex(batch, 59))
                .matches("0{14}1d" + "\\w{8}" + "0000000b" + "0{15}5" + "0{15}6" + "0{15}4" + "0{15}3" + "00000001"
                        + "00000002" + "6b6162");
        assertThat(hex(SegmentFormat.segmentHeader(0x1d, 2, 0x4000), 32))
                .matches("5242454e4348574c" + "00000002" + "00000002" + "0{14}1d" + "0{12}4000");
        puts.bytes.clear();
        puts.addRemoval(Bytes.of("k"));
        assertThat(HexFormat.of().formatHex(puts.bytes.toArray())).isEqualTo("00000001" + "ffffffff" + "6b");
    }

    private static String hex(ByteBuffer buffer, int length) {
        byte[] bytes = new byte[length];
        buffer.get(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    private void assertRefused(int index, UnaryOperator<byte[]> damage, String message) throws IOException {
        byte[] original = Files.readAllBytes(segment(index));
        Files.write(segment(index), damage.apply(original.clone()));
        assertThatThrownBy(() -> machine.open(Settings.empty(), directory))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
        Files.write(segment(index), original);
    }

    private static byte[] flip(byte[] bytes, int at) {
        bytes[at] ^= 0x40;
        return bytes;
    }

    private static byte[] withVersion(byte[] bytes, int version) {
        ByteBuffer header = ByteBuffer.wrap(bytes).putInt(8, version);
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, 32);
        header.putInt(32, (int) crc.getValue());
        return bytes;
    }

    private Path segment(int index) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(Files::isDirectory).findFirst().orElseThrow().resolve("segment-" + index);
        }
    }

    private void crash(Engine engine) {
        machine.cutPower(true);
        assertThatThrownBy(engine::close).hasMessage("the power is off");
        machine.runFor(Long.MAX_VALUE);
    }

    private void writeUntilItFails(Engine engine, String pattern) {
        List<CompletableFuture<Void>> writers = new ArrayList<>();
        for (int i = 0; i < Writers.COUNT; i++) {
            int writer = i;
            engine.share()
                    .or(() -> Stream.of(engine).filter(only -> writer == 0).findAny())
                    .ifPresent(handle -> writers.add(CompletableFuture.runAsync(
                            () -> assertThatThrownBy(
                                            () -> Writers.write(handle, writer, 100_000, n -> acknowledged[writer] = n))
                                    .isInstanceOf(RunFailedException.class)
                                    .hasMessageMatching(pattern),
                            task -> new Thread(task).start())));
        }
        writers.forEach(CompletableFuture::join);
        assertThatThrownBy(engine::close).hasMessageMatching(pattern);
    }

    /** What a start has shown once must stay, so it counts as acknowledged. */
    private void assertWhole(Engine engine) {
        for (int writer = 0; writer < Writers.COUNT; writer++) {
            acknowledged[writer] = Writers.assertHolds(engine, writer, acknowledged[writer]);
        }
    }
}
