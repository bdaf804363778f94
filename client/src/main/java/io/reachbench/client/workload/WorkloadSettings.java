package io.reachbench.client.workload;

import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.text.DeclaredSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The properties of the core workload. Those that YCSB has keep its names and defaults. */
public final class WorkloadSettings {
    enum Distribution {
        UNIFORM,
        ZIPFIAN,
        EXACTZIPFIAN,
        LATEST,
        SEQUENTIAL,
        HOTSPOT,
        EXPONENTIAL,
        MIXGRAPH
    }

    enum InsertOrder {
        HASHED,
        ORDERED,
        STRIPED
    }

    enum FieldLengths {
        CONSTANT,
        UNIFORM,
        ZIPFIAN,
        HISTOGRAM,
        PARETO
    }

    enum ScanLengths {
        UNIFORM,
        ZIPFIAN,
        PARETO
    }

    /** Small enough that a double holds every record number exactly, and that sums of counts cannot overflow. */
    static final long MAX_COUNT = 1_000_000_000_000_000L;

    static final int MAX_FIELD_BYTES = 1 << 24;

    private static final List<String> CLASS_NAMES =
            List.of("site.ycsb.workloads.CoreWorkload", "com.yahoo.ycsb.workloads.CoreWorkload", "core");

    static final Setting<String> WORKLOAD = Setting.of(
            "workload", String.join(" or ", CLASS_NAMES), CLASS_NAMES.get(0), "The kind of workload.", name -> {
                if (!CLASS_NAMES.contains(name)) {
                    throw new IllegalArgumentException(
                            name.endsWith("TimeSeriesWorkload")
                                    ? "YCSB's time-series workload is not supported"
                                    : null);
                }
                return name;
            });

    public static final Setting<Long> RECORD_COUNT =
            Setting.count("recordcount", 0, 0, MAX_COUNT, "Records in the table. 0 stands for 2147483647, as in YCSB.");
    public static final Setting<Long> OPERATION_COUNT =
            Setting.count("operationcount", 0, 0, MAX_COUNT, "Operations to run after the warm-up. 0 is no limit.");
    static final Setting<Long> INSERT_START =
            Setting.count("insertstart", 0, 0, MAX_COUNT, "The first record that this client loads and requests.");
    static final Setting<Optional<Long>> INSERT_COUNT = Setting.count(
                    "insertcount",
                    1,
                    1,
                    MAX_COUNT,
                    "Records that this client loads and requests. Unset: it loads recordcount, and requests those below that.")
            .optional();
    public static final Setting<Integer> CLIENT_COUNT = Setting.integer(
            "client.count", 1, 1, 65_536, "Clients that share the table. Each loads and inserts records of its own.");
    public static final Setting<Integer> CLIENT_INDEX =
            Setting.integer("client.index", 0, 0, 65_535, "Which of the client.count clients this is, from 0.");
    public static final Setting<Long> INSERT_OFFSET = Setting.count(
            "insertoffset", 0, 0, MAX_COUNT, "Added to the number of each record that a run, not a load, inserts.");

    static final Setting<String> TABLE = Setting.text("table", "usertable", "The table's name.");
    static final Setting<Integer> FIELD_COUNT = Setting.integer("fieldcount", 10, 1, 65_535, "Fields in a record.");
    static final Setting<String> FIELD_NAME_PREFIX =
            Setting.text("fieldnameprefix", "field", "What precedes the number in a field's name.");
    public static final Setting<Integer> FIELD_LENGTH =
            Setting.integer("fieldlength", 100, 0, MAX_FIELD_BYTES, "Bytes in a field, or the most if lengths vary.");
    static final Setting<Integer> MIN_FIELD_LENGTH =
            Setting.integer("minfieldlength", 1, 0, MAX_FIELD_BYTES, "The fewest bytes in a field if lengths vary.");
    static final Setting<FieldLengths> FIELD_LENGTHS =
            Setting.choice("fieldlengthdistribution", FieldLengths.CONSTANT, "How field lengths vary.");
    static final Setting<Path> FIELD_LENGTH_HISTOGRAM =
            Setting.path("fieldlengthhistogram", "hist.txt", "The file for fieldlengthdistribution=histogram.");
    static final Setting<Optional<Lengths>> WEIGHTED_FIELD_LENGTHS = weighted(
            "fieldlengths",
            0,
            MAX_FIELD_BYTES,
            "Field lengths and their weights, in place of fieldlength and its distribution.");
    static final Setting<Pareto> FIELD_PARETO = pareto("fieldlength.pareto", "0.2615,25.45", "fieldlengthdistribution");
    static final Setting<Optional<Lengths>> KEY_LENGTHS = weighted(
            "keylengths", KeyNames.SHORTEST_SIZED, 4096, "Key lengths and their weights. Unset: keys are YCSB's.");
    static final Setting<Boolean> READ_ALL_FIELDS =
            Setting.flag("readallfields", "true", "Whether a read asks for every field, or for one.");
    static final Setting<Boolean> READ_ALL_FIELDS_BY_NAME =
            Setting.flag("readallfieldsbyname", "false", "Whether a read of every field lists their names.");
    static final Setting<Boolean> WRITE_ALL_FIELDS =
            Setting.flag("writeallfields", "false", "Whether an update writes every field, or one.");
    public static final Setting<Boolean> DATA_INTEGRITY = Setting.flag(
            "dataintegrity", "false", "Derive values from their keys, and check what reads and scans return.");

    static final Setting<Double> READS = weight("readproportion", 0.95, "reads");
    static final Setting<Double> UPDATES = weight("updateproportion", 0.05, "updates");
    static final Setting<Double> INSERTS = weight("insertproportion", 0, "inserts");
    static final Setting<Double> SCANS = weight("scanproportion", 0, "scans");
    static final Setting<Double> DELETES = weight("deleteproportion", 0, "deletes");
    static final Setting<Double> READ_MODIFY_WRITES = weight("readmodifywriteproportion", 0, "read-modify-writes");

    static final Setting<Distribution> DISTRIBUTION =
            Setting.choice("requestdistribution", Distribution.UNIFORM, "How an operation chooses its record.");
    static final Setting<Double> THETA =
            Setting.decimal("zipfian.theta", 0.99, 0, 10, "The exponent of exactzipfian, in place of zipfianconstant.");
    static final Setting<Double> ZIPFIAN_CONSTANT = Setting.decimal(
            "zipfianconstant",
            GrayZipf.YCSB_THETA,
            0,
            10,
            "The exponent of zipfian, latest and exactzipfian requests. 0 is uniform.");
    static final Setting<Double> HOT_DATA =
            Setting.decimal("hotspotdatafraction", 0.2, 0, 1, "The share of records that hotspot makes hot.");
    static final Setting<Double> HOT_OPERATIONS =
            Setting.decimal("hotspotopnfraction", 0.8, 0, 1, "The share of operations that go to the hot records.");
    static final Setting<Double> EXPONENTIAL_PERCENTILE = Setting.decimal(
            "exponential.percentile", 95, 0.001, 99.999999, "The percentage of operations on the newest records.");
    static final Setting<Double> EXPONENTIAL_FRACTION = Setting.decimal(
            "exponential.frac", 0.8571428571, 1e-9, 1000, "The share of records that count as the newest.");
    static final Setting<InsertOrder> INSERT_ORDER =
            Setting.choice("insertorder", InsertOrder.HASHED, "How a record's number becomes its key.");
    static final Setting<Integer> ZERO_PADDING =
            Setting.integer("zeropadding", 1, 0, 4096, "The fewest digits in a hashed or ordered key.");

    static final Setting<Integer> MIN_SCAN_LENGTH =
            Setting.integer("minscanlength", 1, 1, 1_000_000, "The fewest records that a scan asks for.");
    static final Setting<Integer> MAX_SCAN_LENGTH =
            Setting.integer("maxscanlength", 1000, 1, 1_000_000, "The most records that a scan asks for.");
    static final Setting<ScanLengths> SCAN_LENGTHS =
            Setting.choice("scanlengthdistribution", ScanLengths.UNIFORM, "How scan lengths vary.");

    static final Setting<Pareto> SCAN_PARETO = pareto("scanlength.pareto", "2.517,14.236", "scanlengthdistribution");

    static final Setting<List<String>> KEY_SPACES = Setting.of(
            "keyspaces",
            "up to " + KeySpace.MAX + " different names of letters and digits, with commas between them",
            "",
            "Divides the table into key spaces, each with its own records, mix, skew and rows in the results.",
            KeySpace::names);
    static final Setting<String> OF_KEY_SPACE = Setting.family(
            "keyspace.",
            "keyspace.NAME.PROPERTY sets a workload property for one key space, and keyspace.NAME.weight its share of the operations (default 1).");

    static final Setting<Integer> LOAD_RETRIES = Setting.integer(
            "core_workload_insertion_retry_limit", 0, 0, 1_000_000, "Times that load repeats a failed insert.");
    static final Setting<Double> LOAD_RETRY_SECONDS = Setting.decimal(
            "core_workload_insertion_retry_interval", 3, 0, 3600, "Seconds before load repeats a failed insert.");

    public static final List<Setting<?>> ALL = DeclaredSettings.in(WorkloadSettings.class);

    /** Those that decide which records a load stores. */
    public static final List<Setting<?>> OF_RECORDS = List.of(
            RECORD_COUNT,
            INSERT_START,
            INSERT_COUNT,
            CLIENT_COUNT,
            CLIENT_INDEX,
            TABLE,
            FIELD_COUNT,
            FIELD_NAME_PREFIX,
            FIELD_LENGTH,
            MIN_FIELD_LENGTH,
            FIELD_LENGTHS,
            FIELD_LENGTH_HISTOGRAM,
            DATA_INTEGRITY,
            INSERT_ORDER,
            ZERO_PADDING,
            WEIGHTED_FIELD_LENGTHS,
            FIELD_PARETO,
            KEY_LENGTHS,
            KEY_SPACES);

    private WorkloadSettings() {}

    /** The key spaces' own values of {@link #OF_RECORDS}, by their full names. */
    public static Map<String, String> ofKeySpaces(Settings settings) {
        Map<String, String> own = new TreeMap<>(settings.asMap());
        own.keySet()
                .removeIf(name -> !OF_KEY_SPACE.declares(name)
                        || OF_RECORDS.stream().noneMatch(setting -> name.endsWith("." + setting.name())));
        return own;
    }

    private static Setting<Optional<Lengths>> weighted(String name, int min, int max, String help) {
        return Setting.of(
                        name,
                        "lengths from " + min + " to " + max
                                + ", each with a weight if there are several, as in 16:0.9,64:0.1",
                        "",
                        help,
                        text -> Lengths.weighted(text, min, max))
                .optional();
    }

    private static Setting<Pareto> pareto(String name, String byDefault, String chosenBy) {
        return Setting.of(
                name,
                "a shape and a scale above 0, with a comma between them",
                byDefault,
                "The generalized Pareto law of " + chosenBy + "=pareto. The default is mixgraph's.",
                Pareto::parse);
    }

    private static Setting<Double> weight(String name, double defaultValue, String what) {
        return Setting.decimal(name, defaultValue, 0, 1e9, "The weight of " + what + " in the mix.");
    }
}
