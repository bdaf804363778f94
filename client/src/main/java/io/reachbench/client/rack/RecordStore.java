package io.reachbench.client.rack;

import io.reachbench.protocol.control.RecordFolder;
import io.reachbench.protocol.control.SlotRecord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** The memory that holds one client's preserved records. A {@link RecordFile} outlasts the client's process. */
public interface RecordStore {
    /** The client's id, by which its records are found after its death. */
    long client();

    RecordFolder folder();

    /** Returns a buffer of that many bytes, which starts with the last one's content and goes on with zeros. */
    ByteBuffer grow(int bytes) throws IOException;

    /** For a client that can get no dirty record, or whose servers keep nothing either, and for simulations. */
    final class InMemory implements RecordStore {
        private final long client;
        private final RecordFolder folder;
        private ByteBuffer content = ByteBuffer.allocate(0);

        public InMemory(long client, RecordFolder folder) {
            this.client = client;
            this.folder = folder;
        }

        @Override
        public long client() {
            return client;
        }

        @Override
        public RecordFolder folder() {
            return folder;
        }

        @Override
        public ByteBuffer grow(int bytes) {
            content = ByteBuffer.wrap(Arrays.copyOf(content.array(), bytes));
            return content;
        }

        /** What a replay would find. */
        public List<SlotRecord> read() throws IOException {
            return RecordLayout.read(content);
        }
    }
}
