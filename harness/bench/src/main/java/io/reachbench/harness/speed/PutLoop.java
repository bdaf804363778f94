package io.reachbench.harness.speed;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.Transaction;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Configuration;
import io.reachbench.server.engine.rocksdb.RocksDbProvider;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteOptions;

/**
 * The simplest use of RocksDB: one thread, and one call for each put. It has the keys and values of {@code skewed-writes},
 * and the options and the unsynced log of one of our servers. Its files go in the working directory.
 */
public final class PutLoop {
    private PutLoop() {}

    public static void main(String[] arguments) throws InterruptedException {
        Settings settings = Configuration.read(
                        List.of(Path.of("workloads/skewed-writes")), List.of(), Catalog.installed())
                .shared()
                .with("rocksdb.manual_wal_flush", "false");
        Options options = RocksDbProvider.options(settings, 1);
        AtomicLong puts = new AtomicLong();
        new Thread(() -> {
                    try {
                        putForEver(settings, options, puts);
                    } catch (RocksDBException e) {
                        System.err.println("error: " + e.getMessage());
                        Runtime.getRuntime().halt(1);
                    }
                })
                .start();
        MeasuredPeriod.fromArguments(arguments).report(puts::getOpaque);
        Runtime.getRuntime().halt(0);
    }

    private static void putForEver(Settings settings, Options options, AtomicLong puts) throws RocksDBException {
        Operation operation = new Operation(ended -> {});
        Transaction next = new CoreWorkload(settings)
                .runPhase()
                .join(new SplittableRandom())
                .apply(operation);
        try (RocksDB db = RocksDB.open(options, "data");
                WriteOptions logged = new WriteOptions()) {
            for (long done = 1; done > 0; done++) {
                next.begin();
                Bytes key = operation.key();
                Bytes value = operation.row().value(0);
                db.put(logged, key.array(), 0, key.length(), value.array(), 0, value.length());
                puts.setOpaque(done);
            }
        }
    }
}
