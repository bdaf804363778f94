package io.reachbench.server.engine.rocksdb;

import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.ConfigOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.RocksObject;

/** The three structures that hold RocksDB's options. RocksDB's own parser says which of them has a name. */
enum OptionScope {
    DATABASE,
    COLUMN_FAMILY,
    TABLE;

    static final String TABLE_FACTORY = "block_based_table_factory";

    private static final Pattern NAME = Pattern.compile("[A-Za-z][\\w.]*");
    private static final Pattern WHOLE = Pattern.compile("[+-]?\\d+(?i:[kmgt](i?b)?)?");
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
    private static final Pattern STARTS_AS_NUMBER = Pattern.compile("[+-]?\\.?\\d[^:]*");

    /** RocksDB's parser skips a plug-in that it does not have, so a typo would silently leave the default in force. */
    private static final Map<String, PlugIns> PLUG_INS = Map.of(
            "filter_policy",
            new PlugIns(
                    "nullptr|(bloomfilter|rocksdb\\.BloomFilter):\\d+(\\.\\d+)?(:true|:false)?"
                            + "|(ribbonfilter|rocksdb\\.RibbonFilter):\\d+(\\.\\d+)?(:-?\\d+)?",
                    "bloomfilter:BITS, ribbonfilter:BITS or nullptr"),
            "prefix_extractor",
            new PlugIns(
                    "nullptr|rocksdb\\.Noop|(fixed:|capped:|rocksdb\\.(Fixed|Capped)Prefix\\.)\\d+",
                    "fixed:BYTES, capped:BYTES or nullptr"),
            "memtable_factory",
            new PlugIns(
                    "(skip_list|vector|prefix_hash|hash_linkedlist|SkipListFactory"
                            + "|(Vector|HashSkipList|HashLinkList)RepFactory)(:\\d+)?",
                    "skip_list, vector, prefix_hash or hash_linkedlist"));

    private record PlugIns(String pattern, String inWords) {}

    /** @throws io.reachbench.api.BadInputException if the name is unknown or the value is wrong */
    static OptionScope of(GivenOption option) {
        if (NAME.matcher(option.name()).matches()) {
            if (!bracesMatch(option.value())) {
                throw option.refused("its braces do not match");
            }
            for (OptionScope scope : values()) {
                if (scope.parses(option.name(), option.value(), false)) {
                    scope.refuseHalfReadNumber(option);
                    refuseUnknownPlugIn(option);
                    return scope;
                }
            }
            for (OptionScope scope : values()) {
                if (!scope.parses(option.name(), option.value(), true)) {
                    throw option.refused("RocksDB does not accept this value");
                }
            }
        }
        throw option.refused("RocksDB has no such option, or does not know this value for it");
    }

    private static void refuseUnknownPlugIn(GivenOption option) {
        PlugIns known = PLUG_INS.get(option.name());
        // The long form is {id=NAME;setting=...}.
        String id = option.value().replaceFirst("^.*\\bid=([^;}]*).*", "$1");
        if (known != null && !id.matches(known.pattern())) {
            throw option.refused("expected " + known.inWords());
        }
    }

    /** RocksDB reads a number up to the first character that it does not expect, so 1.5G would be one byte. */
    private void refuseHalfReadNumber(GivenOption option) {
        String value = option.value();
        boolean numeric = STARTS_AS_NUMBER.matcher(value).matches()
                && parses(option.name(), "7", false)
                && !parses(option.name(), "x", false);
        if (!numeric) {
            return;
        }
        if (parses(option.name(), ".5", false)) {
            if (!DECIMAL.matcher(value).matches()) {
                throw option.refused("expected a number such as 0.5");
            }
        } else if (!WHOLE.matcher(value).matches()) {
            throw option.refused("expected a whole number, which may end in K, M, G or T");
        }
    }

    private boolean parses(String name, String value, boolean ignoreUnknown) {
        Properties one = new Properties();
        if (this == TABLE) {
            one.setProperty(TABLE_FACTORY, quote(name + "=" + quote(value)));
        } else {
            one.setProperty(name, quote(value));
        }
        try (ConfigOptions config = new ConfigOptions().setIgnoreUnknownOptions(ignoreUnknown);
                RocksObject parsed = this == DATABASE
                        ? DBOptions.getDBOptionsFromProps(config, one)
                        : ColumnFamilyOptions.getColumnFamilyOptionsFromProps(config, one)) {
            return parsed != null;
        }
    }

    /** In braces, a semicolon in the value cannot start another option. */
    static String quote(String value) {
        return value.startsWith("{") && closingBrace(value) == value.length() - 1 ? value : "{" + value + "}";
    }

    private static boolean bracesMatch(String value) {
        return closingBrace("{" + value + "}") == value.length() + 1;
    }

    private static int closingBrace(String text) {
        int depth = 0;
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) == '{') {
                depth++;
            } else if (text.charAt(i) == '}' && --depth == 0) {
                return i;
            }
        }
        return -1;
    }
}
