package io.reachbench.client.rack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.Bytes;
import io.reachbench.client.request.KeyRequest;
import io.reachbench.client.request.Request;
import io.reachbench.protocol.codec.OperationCodec;
import io.reachbench.protocol.control.RecordFolder;
import io.reachbench.protocol.control.RecordHolder;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.protocol.rack.RecordShape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which files count as a dead client's, and which may go. */
class RecordFilesTest {
    @TempDir
    Path directory;

    @Test
    void aLiveClientsFileIsNeitherReadNorRemoved() {
        RecordFiles files = new RecordFiles(directory, 1, true);
        RecordFile file = files.create();

        assertThatThrownBy(() -> files.read(holderOf(file))).hasMessageContaining("alive");
        assertThat(files.deadClients()).isEmpty();
        file.close(false);
    }

    @Test
    void onlyTheOriginalFolderShowsThatAClientLeftInOrder() throws IOException {
        Path original = directory.resolve("original");
        RecordFile left = new RecordFiles(original, 1, false).create();
        left.close(false);
        Path copy = Files.createDirectory(directory.resolve("copy"));
        Files.copy(original.resolve("folder.id"), copy.resolve("folder.id"));
        RecordFiles copied = new RecordFiles(copy, 1, false);
        RecordFolder elsewhere = new RecordFolder(left.folder().id(), "another machine", copy.toString());

        assertThat(copied.read(holderOf(left))).isEmpty();
        assertThatThrownBy(() -> copied.read(new RecordHolder(0, left.client(), elsewhere)))
                .isInstanceOf(IOException.class);
        Files.move(original, directory.resolve("gone"));
        assertThatThrownBy(() -> copied.read(holderOf(left))).isInstanceOf(IOException.class);
    }

    @Test
    void outsideItsStoreAFileWithRecordsGoesOnlyOnceThatStoreHasReplayedIt() throws IOException {
        RecordFiles ofTheStore = new RecordFiles(directory, 1, false);
        RecordFiles ofItsCopy = new RecordFiles(directory, 2, false);
        RecordFile file = ofTheStore.create();
        Request put = new KeyRequest(new OperationCodec(List.of()), new ArrayDeque<>());
        put.key().set(Bytes.of("k"));
        put.digestLow = KeyDigest.low(put.key().array(), 1);
        new PreservedRecords(file, 8, 1).keep(put, 2, RecordShape.BARE, new byte[1], 0, 1);
        file.close(true);

        assertThat(ofTheStore.deadClients()).isEmpty();
        assertThat(new RecordFiles(directory, 1, true).deadClients()).containsExactly(file.client());
        ofItsCopy.deleteReplayed(file.client());
        assertThat(ofTheStore.read(holderOf(file))).hasSize(1);
        ofTheStore.deleteReplayed(file.client());
        assertThat(directory.toFile().list()).containsExactly("folder.id");
    }

    @Test
    void aNewFolderIsForcedToDiskWithEveryDirectoryMadeForIt() throws IOException {
        Path folder = directory.resolve("parent/clients");
        Path events = directory.resolve("events.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            new RecordFiles(folder, 1, false).create().close(false);
            recording.dump(events);
        }
        assertThat(RecordingFile.readAllEvents(events))
                .map(event -> Path.of(event.getString("path")))
                .contains(directory, folder.getParent(), folder, folder.resolve("folder.id"));
    }

    private static RecordHolder holderOf(RecordFile file) {
        return new RecordHolder(0, file.client(), file.folder());
    }
}
