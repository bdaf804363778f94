package io.reachbench.bindings.rack;

import static io.reachbench.bindings.rack.TestStore.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Operation;
import io.reachbench.api.Operation.Kind;
import io.reachbench.api.Role;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.bindings.rack.TappedRack.Client;
import io.reachbench.client.request.ClientSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scans behind a write-back cache, in virtual time. */
class ScanTest {
    @TempDir
    Path directory;

    @Test
    void seesAnotherClientsAbsorbedInsertAndDelete() {
        TappedRack rack = new TappedRack(TappedRack.SETTINGS);
        Client writer = rack.join(1);
        Client reader = rack.join(1);
        rack.perform(writer, Kind.INSERT, key(1), "on the server".repeat(20));
        rack.perform(writer, Kind.INSERT, key(300), "cold");

        assertThat(rack.perform(writer, Kind.INSERT, key(0), "new").cacheHit()).isTrue();
        assertThat(rack.perform(writer, Kind.DELETE, key(1), "").cacheHit()).isTrue();

        assertThat(scan(rack, reader)).containsExactly(key(0) + "=new", key(300) + "=cold");
    }

    @Test
    void sendsNothingButItsPagesWhileNoSlotIsDirty() {
        TappedRack rack = new TappedRack(TappedRack.SETTINGS.with("snapshot.period", "1s"));
        Client client = rack.join(1);
        rack.perform(client, Kind.INSERT, key(300), "cold");
        assertThat(scan(rack, client)).hasSize(1);
        assertThat(rack.counter(client.address(), "cachedKeyQueries")).isZero();

        rack.perform(client, Kind.INSERT, key(0), "hot");
        assertThat(scan(rack, client)).hasSize(2);
        long whileDirty = rack.counter(client.address(), "cachedKeyQueries");
        assertThat(whileDirty).isPositive();

        rack.simulation.runFor(2 * TappedRack.SECOND);
        assertThat(scan(rack, client)).hasSize(2);
        assertThat(rack.counter(client.address(), "cachedKeyQueries")).isEqualTo(whileDirty);
    }

    @Test
    void isRightUnderAProgramThatDoesNotMarkScans() throws IOException {
        String source = ProgramLibrary.BUNDLED.source("farreach.p4").orElseThrow();
        assertThat(source).contains("mark_scans.apply(hdr, pass);");
        Path edited =
                Files.writeString(directory.resolve("mine.p4"), source.replace("mark_scans.apply(hdr, pass);", ""));
        TappedRack rack = new TappedRack(TappedRack.SETTINGS.with("switch.program", edited.toString()));
        Client client = rack.join(1);
        rack.perform(client, Kind.INSERT, key(0), "new");

        assertThat(scan(rack, client)).containsExactly(key(0) + "=new");
    }

    @Test
    void readsTheServersAloneOnRequestAndIsThenUnsafe() {
        Settings settings = TappedRack.SETTINGS.with("scan.consistency", "snapshot");
        TappedRack rack = new TappedRack(settings);
        Client client = rack.join(1);
        rack.perform(client, Kind.INSERT, key(0), "new");

        assertThat(scan(rack, client)).isEmpty();
        assertThat(TestStore.binding("farreach").settings())
                .filteredOn(settings::isUnsafe)
                .containsExactly(ClientSettings.SCANS);
    }

    @Test
    void timesOutRatherThanMissAWriteWhileTheControllerIsDown() {
        TappedRack rack = new TappedRack(TappedRack.SETTINGS);
        Client client = rack.join(1);
        rack.perform(client, Kind.INSERT, key(0), "new");
        rack.kill(TappedRack.CLUSTER.controller());

        Operation scan = rack.perform(client, Kind.SCAN, key(0), "");

        assertThat(scan.status()).isEqualTo(Status.TIMEOUT);
        assertThat(scan.cause()).contains("the controller");
    }

    @Tag("slow")
    @Test
    void stepsOverNoTombstoneOnceASnapshotHasPassed() {
        TappedRack rack = new TappedRack(TappedRack.SETTINGS.with("snapshot.period", "1s"));
        long server = TappedRack.CLUSTER.servers().get(0);
        Client client = rack.join(1);
        int deletes = 20_000;
        for (int n = 0; n < deletes; n++) {
            rack.perform(client, Kind.DELETE, key(n), "");
        }
        rack.simulation.runFor(2 * TappedRack.SECOND);
        assertThat(scan(rack, client)).isEmpty();
        assertThat(rack.counter(server, "removedTombstones")).isEqualTo(deletes);

        long requests = rack.counter(server, Role.REQUESTS);
        assertThat(scan(rack, client)).isEmpty();
        assertThat(rack.counter(server, Role.REQUESTS)).isEqualTo(requests + 1);
    }

    @Test
    void aLateWriteDoesNotBringBackAKeyWhoseTombstoneIsGone() {
        TappedRack rack = new TappedRack(TappedRack.SETTINGS.with("snapshot.period", "1s"));
        long server = TappedRack.CLUSTER.servers().get(0);
        Client client = rack.join(1);
        rack.perform(client, Kind.INSERT, key(300), "forwarded");
        rack.perform(client, Kind.INSERT, key(0), "written back");
        rack.simulation.runFor(2 * TappedRack.SECOND);
        List<TappedRack.Sent> late =
                rack.sent.stream().filter(sent -> sent.to() == server).toList();
        rack.perform(client, Kind.DELETE, key(300), "");
        rack.perform(client, Kind.DELETE, key(0), "");
        rack.simulation.runFor(2 * TappedRack.SECOND);
        assertThat(rack.counter(server, "removedTombstones")).isEqualTo(2);

        rack.sent.clear();
        late.forEach(sent -> rack.simulation.transmit(sent.from(), sent.to(), sent.bytes()));
        rack.simulation.runFor(TappedRack.SECOND / 10);

        // An acknowledgement would say that the put was stored.
        assertThat(rack.sent).noneMatch(sent -> sent.from() == server && sent.to() == TappedRack.CLUSTER.dataPlane());

        assertThat(scan(rack, client)).isEmpty();
    }

    private static List<String> scan(TappedRack rack, Client client) {
        Operation scan = rack.perform(client, Kind.SCAN, key(0), "");
        assertThat(scan.status()).isEqualTo(Status.OK);
        return IntStream.range(0, scan.resultCount())
                .mapToObj(scan::result)
                .map(row -> row.key() + "=" + row.value(0))
                .toList();
    }
}
