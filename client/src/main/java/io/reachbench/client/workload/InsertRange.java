package io.reachbench.client.workload;

import static io.reachbench.client.workload.WorkloadSettings.CLIENT_COUNT;
import static io.reachbench.client.workload.WorkloadSettings.CLIENT_INDEX;
import static io.reachbench.client.workload.WorkloadSettings.INSERT_OFFSET;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;

/**
 * The records that are this client's to insert. It loads {@code count} of the table's {@code total} from {@code first}
 * on. The numbers after the table are cut into blocks of its size, and a run inserts the same part of each block. So
 * clients that load different records also insert different ones, without talking to each other, and a client that has
 * the whole table numbers its inserts as YCSB does.
 */
record InsertRange(long total, long first, long count, long offset) {
    private static final long MAX_RECORD = Long.MAX_VALUE / 2;

    static InsertRange from(Settings settings, RecordRange records) {
        int index = settings.get(CLIENT_INDEX);
        int clients = settings.get(CLIENT_COUNT);
        if (index >= clients) {
            throw new BadInputException(settings.describe(CLIENT_INDEX) + " must be less than "
                    + settings.describe(CLIENT_COUNT) + "; clients are numbered from 0");
        }
        if (clients > 1 && !settings.isSet(CLIENT_INDEX)) {
            throw new BadInputException(settings.describe(CLIENT_COUNT) + " needs a different client.index, from 0 to "
                    + (clients - 1) + ", for each client");
        }
        if (clients > records.count()) {
            throw new BadInputException(
                    settings.describe(CLIENT_COUNT) + " is more than the " + records.count() + " records to share");
        }
        long each = records.count() / clients;
        long extra = records.count() % clients;
        return new InsertRange(
                records.total(),
                records.first() + index * each + Math.min(index, extra),
                each + (index < extra ? 1 : 0),
                settings.get(INSERT_OFFSET));
    }

    boolean isEverything() {
        return count == total && offset == 0;
    }

    /** The number in the table of this client's n-th record, counting all the loaded ones and then its own inserts. */
    long record(long n) {
        if (n < total) {
            return n;
        }
        long block = 1 + (n - total) / count;
        if ((double) block * total > (double) MAX_RECORD) {
            throw new RunFailedException("this client has no record numbers left to insert; raise insertcount");
        }
        return offset + block * total + first + (n - total) % count;
    }

    Popularity.Chooser renumber(Popularity.Chooser chooser) {
        return isEverything() ? chooser : existing -> record(chooser.next(existing));
    }
}
