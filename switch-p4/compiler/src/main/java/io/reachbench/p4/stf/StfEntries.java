package io.reachbench.p4.stf;

import io.reachbench.p4.runtime.Arithmetic;
import io.reachbench.p4.runtime.Match;
import io.reachbench.p4.runtime.MatchTable;
import io.reachbench.p4.runtime.Names;
import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.p4.runtime.TableSpec;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Applies {@code add} and {@code setdefault}, which name fields and parameters, to a table, which takes them in order. */
final class StfEntries {
    private StfEntries() {}

    static void add(Pipeline pipeline, StfReader words) {
        String tableName = words.next();
        int priority = words.priority();
        Map<String, String> values = words.key();
        MatchTable table = pipeline.table(tableName);
        List<MatchTable.Member> group = new ArrayList<>();
        do {
            String action = words.next();
            group.add(new MatchTable.Member(action, inOrder(table, action, words.arguments())));
        } while (words.hasNext());
        List<TableSpec.Key> fields = table.spec().keys();
        List<Match> key =
                new ArrayList<>(fields.stream().map(StfEntries::wildcard).toList());
        Set<Integer> given = new HashSet<>();
        values.forEach((name, text) -> {
            int position = Names.find("key field", name.replaceAll("\\$(\\d+)", "[$1]"), fields, TableSpec.Key::name);
            key.set(position, match(fields.get(position), text));
            given.add(position);
        });
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).kind() == TableSpec.Kind.EXACT && !given.contains(i)) {
                throw new IllegalArgumentException(
                        "no value for the exact field " + fields.get(i).name());
            }
        }
        // In STF the highest priority wins.
        table.add(key, group, -priority);
    }

    static void setDefault(Pipeline pipeline, StfReader words) {
        String tableName = words.next();
        String action = words.next();
        Map<String, String> arguments = words.arguments();
        words.requireEnd();
        MatchTable table = pipeline.table(tableName);
        table.setDefault(action, inOrder(table, action, arguments));
    }

    private static List<BigInteger> inOrder(MatchTable table, String name, Map<String, String> arguments) {
        List<TableSpec.Action> actions = table.spec().actions();
        TableSpec.Action action = actions.get(Names.find("action", name, actions, TableSpec.Action::name));
        List<String> names =
                action.parameters().stream().map(TableSpec.Parameter::name).toList();
        if (!arguments.keySet().equals(new HashSet<>(names))) {
            throw new IllegalArgumentException(action.name() + " takes " + names + ", not " + arguments.keySet());
        }
        return names.stream().map(arguments::get).map(StfReader::number).toList();
    }

    private static Match wildcard(TableSpec.Key field) {
        return switch (field.kind()) {
            case LPM -> new Match.Lpm(BigInteger.ZERO, 0);
            case RANGE -> new Match.Range(BigInteger.ZERO, Arithmetic.ones(field.width()));
            case EXACT, TERNARY, OPTIONAL -> new Match.Ternary(BigInteger.ZERO, BigInteger.ZERO);
        };
    }

    /** Reads {@code 5}, {@code 0x0a00/8}, {@code 1->9}, {@code 0x10&&&0xf0} or {@code 0x1*}. */
    private static Match match(TableSpec.Key field, String text) {
        String[] parts = text.split("/|->|&&&", 2);
        if (parts.length == 2) {
            BigInteger first = StfReader.number(parts[0]);
            return switch (text.charAt(parts[0].length())) {
                case '/' -> new Match.Lpm(first, StfReader.integer(parts[1]));
                case '-' -> new Match.Range(first, StfReader.number(parts[1]));
                default -> new Match.Ternary(first, StfReader.number(parts[1]));
            };
        }
        BigInteger value = StfReader.number(text.replace('*', '0'));
        if (!text.contains("*")) {
            return new Match.Exact(value);
        } else if (!text.startsWith("0x") && !text.startsWith("0b")) {
            throw new IllegalArgumentException("* needs a hex or binary number, not '" + text + "'");
        }
        BigInteger ignored = StfReader.number(text.replace('*', text.startsWith("0x") ? 'f' : '1'))
                .xor(value);
        BigInteger mask = Arithmetic.ones(field.width()).andNot(ignored);
        boolean isSuffix = ignored.bitCount() == ignored.bitLength();
        return field.kind() == TableSpec.Kind.LPM && isSuffix
                ? new Match.Lpm(value, mask.bitCount())
                : new Match.Ternary(value, mask);
    }
}
