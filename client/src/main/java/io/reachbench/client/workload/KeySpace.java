package io.reachbench.client.workload;

import static io.reachbench.client.workload.WorkloadSettings.DISTRIBUTION;
import static io.reachbench.client.workload.WorkloadSettings.INSERT_ORDER;
import static io.reachbench.client.workload.WorkloadSettings.LOAD_RETRIES;
import static io.reachbench.client.workload.WorkloadSettings.LOAD_RETRY_SECONDS;
import static io.reachbench.client.workload.WorkloadSettings.TABLE;
import static io.reachbench.client.workload.WorkloadSettings.THETA;
import static io.reachbench.client.workload.WorkloadSettings.ZERO_PADDING;
import static io.reachbench.client.workload.WorkloadSettings.ZIPFIAN_CONSTANT;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.workload.WorkloadSettings.Distribution;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A part of the table with its own records, mix and popularity. Without {@code keyspaces} there is one, with no name. */
final class KeySpace {
    static final int MAX = 16;

    private static final Setting<Double> WEIGHT = Setting.decimal("weight", 1, 1e-9, 1e9, "");

    /** All key spaces are one table, of one run. */
    private static final List<Setting<?>> SHARED = List.of(
            WorkloadSettings.WORKLOAD,
            WorkloadSettings.OPERATION_COUNT,
            WorkloadSettings.CLIENT_COUNT,
            WorkloadSettings.CLIENT_INDEX,
            TABLE,
            WorkloadSettings.FIELD_COUNT,
            WorkloadSettings.FIELD_NAME_PREFIX,
            WorkloadSettings.DATA_INTEGRITY,
            WorkloadSettings.KEY_SPACES,
            WorkloadSettings.OF_KEY_SPACE,
            LOAD_RETRIES,
            LOAD_RETRY_SECONDS);

    final String name;
    final double weight;
    final Settings settings;
    final RecordRange records;
    final InsertRange share;
    final InsertRange loaded;
    final CoreWorkload.Table table;
    final Mix mix;
    final Lengths scanLengths;

    private KeySpace(String name, Settings settings) {
        this.name = name;
        this.settings = settings;
        weight = name.isEmpty() ? 1 : settings.get(WEIGHT);
        records = RecordRange.from(settings);
        share = InsertRange.from(settings, records);
        loaded = InsertRange.from(settings, records.loaded(settings));
        table = new CoreWorkload.Table(
                settings.get(TABLE),
                keyNames(name.isEmpty() ? "" : name + ".", settings, records),
                new Fields(settings));
        mix = new Mix(settings);
        scanLengths = Lengths.ofScans(settings);
        ChangingPopularity.check(settings, records);
    }

    private static KeyNames keyNames(String prefix, Settings settings, RecordRange records) {
        Lengths lengths = settings.get(WorkloadSettings.KEY_LENGTHS).orElse(null);
        if (lengths != null && lengths.min() < prefix.length() + KeyNames.SHORTEST_SIZED) {
            throw new BadInputException(settings.describe(WorkloadSettings.KEY_LENGTHS) + ": a key needs "
                    + KeyNames.SHORTEST_SIZED + " bytes after '" + prefix + "'");
        } else if (lengths != null
                && (settings.get(INSERT_ORDER) == WorkloadSettings.InsertOrder.STRIPED
                        || records.total() + settings.get(WorkloadSettings.INSERT_OFFSET)
                                > KeyNames.MAX_SIZED_RECORDS)) {
            throw new BadInputException(settings.describe(WorkloadSettings.KEY_LENGTHS)
                    + " needs hashed or ordered keys, of at most 2^47 records");
        }
        return new KeyNames(settings.get(INSERT_ORDER), settings.get(ZERO_PADDING), prefix, lengths);
    }

    static List<String> names(String text) {
        List<String> names = text.isEmpty() ? List.of() : List.of(text.split("\\s*,\\s*", -1));
        if (names.size() > MAX
                || Set.copyOf(names).size() < names.size()
                || !names.stream().allMatch(name -> name.matches("[A-Za-z0-9]{1,32}"))) {
            throw new IllegalArgumentException();
        }
        return names;
    }

    /** A key space has the workload's properties, except for those that are given for it. */
    static List<KeySpace> allOf(Settings settings) {
        Map<String, Settings> byName = new LinkedHashMap<>();
        settings.get(WorkloadSettings.KEY_SPACES).forEach(name -> byName.put(name, settings.without(WEIGHT)));
        settings.members(WorkloadSettings.OF_KEY_SPACE, List.of()).forEach((member, text) -> {
            String[] parts = member.split("\\.", 2);
            Settings own = byName.get(parts[0]);
            if (own == null) {
                throw new BadInputException("keyspace." + member + ": keyspaces does not name " + parts[0]);
            } else if (parts.length < 2 || !canBeOwn(parts[1])) {
                throw new BadInputException("keyspace." + member
                        + ": expected weight, or a property of the records, the mix or the request distribution");
            }
            byName.put(parts[0], own.with(parts[1], text, "key space " + parts[0]));
        });
        return byName.isEmpty()
                ? List.of(new KeySpace("", settings))
                : byName.entrySet().stream()
                        .map(each -> new KeySpace(each.getKey(), each.getValue()))
                        .toList();
    }

    private static boolean canBeOwn(String property) {
        return property.equals(WEIGHT.name())
                || WorkloadSettings.ALL.stream()
                        .anyMatch(setting -> setting.name().equals(property) && !SHARED.contains(setting));
    }

    /** Whether a key is one of this space's. */
    boolean holds(Bytes key) {
        boolean same = name.isEmpty() || (key.length() > name.length() && key.array()[name.length()] == '.');
        for (int i = 0; same && i < name.length(); i++) {
            same = key.array()[i] == name.charAt(i);
        }
        return same;
    }

    Popularity popularity() {
        return Popularity.from(settings, records);
    }

    List<byte[]> hottestKeys(int limit) {
        return popularity().hottest(records, limit).mapToObj(table.keys()::of).toList();
    }

    Workload runPhase(Popularity popularity) {
        mix.requireAnAction();
        InsertCounter inserts = new InsertCounter(share);
        int batch = mix.has(Action.INSERT) || !popularity.drawsAhead() ? 1 : KeyDraws.BATCH;
        Workload workload = random -> {
            MixTransaction.Choices choices = new MixTransaction.Choices(
                    random,
                    random.split(),
                    mix,
                    new KeyDraws(share.renumber(popularity.chooser(random)), table.keys(), batch),
                    scanLengths);
            Integrity integrity = table.fields().newIntegrity(mix.has(Action.DELETE));
            return operation -> new MixTransaction(operation, table, inserts, choices, integrity);
        };
        // A popularity that moves as the run goes on must pass through the warm-up too.
        return popularity.drawsAhead() ? new Workload.Drawn(workload) : workload;
    }

    /** Reports settings that are valid but may not do what the user thinks. */
    void warn(Consumer<String> warnings) {
        mix.warnIfReweighted(warnings);
        if (settings.isSet(THETA)
                && settings.get(THETA) != 0.99
                && settings.get(DISTRIBUTION) != Distribution.EXACTZIPFIAN) {
            warnings.accept(settings.describe(THETA) + " has no effect: only requestdistribution=exactzipfian uses it."
                    + " zipfian and latest take zipfianconstant.");
        }
        if (settings.isSet(ZIPFIAN_CONSTANT) && Popularity.exponent(settings) != settings.get(ZIPFIAN_CONSTANT)) {
            warnings.accept(
                    settings.describe(ZIPFIAN_CONSTANT) + " has no effect beside " + settings.describe(THETA) + ".");
        }
    }

    /** The run phase in a few words. */
    String summary() {
        return String.format(
                Locale.ROOT,
                "%s; %,d records; %s",
                mix,
                records.total(),
                settings.get(DISTRIBUTION).name().toLowerCase(Locale.ROOT) + ChangingPopularity.summary(settings));
    }
}
