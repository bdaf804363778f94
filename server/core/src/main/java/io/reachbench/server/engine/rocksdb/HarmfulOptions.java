package io.reachbench.server.engine.rocksdb;

import java.util.List;
import java.util.function.Predicate;
import org.rocksdb.CompactionStyle;
import org.rocksdb.Options;
import org.rocksdb.WALRecoveryMode;

/** The options under which RocksDB no longer keeps what was committed, or a snapshot as it was. */
final class HarmfulOptions {
    /** The test is of the parsed options, because RocksDB has several spellings of each value. */
    private record Rule(String name, Predicate<Options> applies, String harm) {}

    private static final List<Rule> RULES = List.of(
            new Rule(
                    "inplace_update_support",
                    Options::inplaceUpdateSupport,
                    "RocksDB then has no snapshots, so ours would change while they are read"),
            new Rule(
                    "compaction_style",
                    options -> options.compactionStyle() == CompactionStyle.FIFO,
                    "FIFO compaction deletes the oldest records"),
            new Rule(
                    "best_efforts_recovery",
                    Options::bestEffortsRecovery,
                    "RocksDB then opens without its log, and without the files that it cannot find"),
            new Rule(
                    "wal_recovery_mode",
                    options -> options.walRecoveryMode() == WALRecoveryMode.SkipAnyCorruptedRecords,
                    "recovery would leave out writes and keep later ones"),
            new Rule(
                    "paranoid_checks",
                    options -> !options.paranoidChecks(),
                    "RocksDB then goes on after a failed write or a damaged log, and loses writes silently"));

    private HarmfulOptions() {}

    /** @param given what {@code options} were made from, the later ones winning */
    static void refuse(Options options, List<GivenOption> given) {
        for (Rule rule : RULES) {
            if (rule.applies().test(options)) {
                throw given.stream()
                        .filter(option -> option.name().equals(rule.name()))
                        .reduce((earlier, later) -> later)
                        .orElse(new GivenOption(rule.name(), "", "rocksdb." + rule.name()))
                        .refused(rule.harm());
            }
        }
    }
}
