package io.reachbench.api;

import java.util.List;

/** What a system may know in advance about the records that a workload uses. */
public interface Dataset {
    String table();

    /** The names of a whole record's fields. */
    List<String> fieldNames();

    /** The length of the shortest field value that the workload writes. */
    int minFieldBytes();

    /** The length of the longest, as far as it is known. */
    default int maxFieldBytes() {
        return minFieldBytes();
    }

    /** The most records that one operation returns. */
    default int maxResults() {
        return 1;
    }

    /** Up to {@code limit} distinct keys, the most often requested first. */
    List<byte[]> hottestKeys(int limit);

    /** Keys spread evenly over the records, in any order, from which range boundaries can be chosen. */
    List<byte[]> sampleKeys();
}
