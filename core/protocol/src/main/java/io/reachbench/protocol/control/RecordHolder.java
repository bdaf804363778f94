package io.reachbench.protocol.control;

/**
 * A client that may hold the only copy of an acknowledged write outside the switch. The first server stores the list of
 * them.
 *
 * @param index its place in that list
 */
public record RecordHolder(int index, long client, RecordFolder folder) {
    public static final int MAX_HOLDERS = 1 << 16;

    public RecordHolder {
        if (index < 0 || index >= MAX_HOLDERS) {
            throw new IllegalArgumentException("holder " + index);
        }
    }

    /** What takes the place of one that has been removed. */
    public static RecordHolder vacant(int index) {
        return new RecordHolder(index, 0, RecordFolder.NONE);
    }

    public boolean isVacant() {
        return folder.id() == 0;
    }
}
