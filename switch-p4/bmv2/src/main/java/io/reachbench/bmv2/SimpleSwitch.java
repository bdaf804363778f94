package io.reachbench.bmv2;

import io.reachbench.api.RunFailedException;
import io.reachbench.bmv2.ThriftClient.Sequence;
import io.reachbench.p4.runtime.Arithmetic;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.TableChange;
import io.reachbench.softswitch.TableTarget;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** BMv2's {@code simple_switch} running a program at one end of a link. A change has taken effect once it returns. */
public final class SimpleSwitch implements TableTarget, AutoCloseable {
    private static @Nullable String version;
    static final int PORT = 0;

    private static final int CONTEXT = 0;

    /** The controller's ranges never overlap, so one priority serves them all. */
    private static final Map<Integer, Object> ENTRY_OPTIONS = Map.of(1, 1);

    private static final Map<Object, String> REFUSALS = Map.of(
            1, "the table is full",
            17, "the entry exists already",
            18, "the key does not fit",
            20, "the default action is constant",
            21, "the default action is constant",
            25, "the table's entries are constant");

    private record EntryId(String table, List<BigInteger> bounds) {}

    private final Bmv2Program program;
    private final VethPair link;
    private final Consumer<RunFailedException> onExit;
    private final Map<EntryId, Object> handles = new HashMap<>();
    private SwitchProcess process;
    private boolean changed;

    /**
     * Starts BMv2 on the CPUs that the calling thread may use.
     *
     * @param onExit is called on another thread if BMv2 ends before it is closed
     */
    public SimpleSwitch(Bmv2Program program, VethPair link, Consumer<RunFailedException> onExit) {
        this.program = program;
        this.link = link;
        this.onExit = onExit;
        process = link.namespace().inside(() -> new SwitchProcess(program, onExit));
    }

    /** As in {@code BMv2 simple_switch 1.15.0}. Only the first call runs the program. */
    public static synchronized String describe() {
        if (version == null) {
            version = Tool.SIMPLE_SWITCH
                    .run("--version")
                    .output()
                    .lines()
                    .findFirst()
                    .orElse("");
        }
        return "BMv2 simple_switch " + version;
    }

    @Override
    public void apply(TableChange change) {
        if (change instanceof TableChange.Clear) {
            clear();
            return;
        } else if (change instanceof TableChange.AssignLanes) {
            // Nobody else can reach the namespace that BMv2 is in.
            return;
        }
        changed = true;
        if (change instanceof TableChange.Multicast) {
            throw new IllegalArgumentException("only the software switch can be given multicast groups");
        } else if (change instanceof TableChange.Add add) {
            add(add);
        } else if (change instanceof TableChange.Remove remove) {
            Schema.Table table = program.schema().table(remove.table());
            Object handle = handles.remove(id(table, remove.key()));
            if (handle != null) {
                change(table, "standard:bm_mt_delete_entry", CONTEXT, table.name(), handle);
            }
        } else if (change instanceof TableChange.SetDefault set) {
            Schema.Table table = program.schema().table(set.table());
            Schema.Action action = table.action(set.action());
            Sequence data = data(action, set.arguments());
            change(table, "standard:bm_mt_set_default_action", CONTEXT, table.name(), action.name(), data);
        } else if (change instanceof TableChange.Mirror mirror) {
            if (process.call("simple_switch:mirroring_session_add", mirror.session(), Map.of(1, PORT))
                    .containsKey(1)) {
                throw new IllegalArgumentException("BMv2 refuses mirror session " + mirror.session());
            }
        }
    }

    /**
     * Starts BMv2 again, unless it has never been set up. Its own reset would keep the mirror sessions, and erase the
     * entries that a program declares as constant.
     */
    private void clear() {
        if (changed) {
            process.close();
            handles.clear();
            process = link.namespace().inside(() -> new SwitchProcess(program, onExit));
            changed = false;
        }
    }

    private void add(TableChange.Add add) {
        Schema.Table table = program.schema().table(add.table());
        Schema.Action action = table.action(add.action());
        requireCount(table.name(), "key fields", table.keys().size(), add.key().size());
        Sequence key = new Sequence(
                TType.STRUCT,
                IntStream.range(0, add.key().size())
                        .mapToObj(i -> match(table.keys().get(i), add.key().get(i)))
                        .toList());
        Sequence data = data(action, add.arguments());
        Object handle = change(
                table, "standard:bm_mt_add_entry", CONTEXT, table.name(), key, action.name(), data, ENTRY_OPTIONS);
        handles.put(id(table, add.key()), handle);
    }

    private Object change(Schema.Table table, String method, Object... arguments) {
        Map<Integer, Object> answer = process.call(method, arguments);
        if (answer.get(1) instanceof Map<?, ?> thrown) {
            Object code = thrown.get(1);
            throw new IllegalArgumentException("BMv2 refuses a change to " + table.name() + ": "
                    + REFUSALS.getOrDefault(code, "its error code is " + code));
        }
        return answer.getOrDefault(0, 0);
    }

    void requireAlive() {
        process.requireAlive();
    }

    /** A BmMatchParam: field 1 is the kind, and each kind has a field of its own. */
    private static Map<Integer, Object> match(Schema.Key key, TableChange.Field field) {
        byte[] low = bytes(number(field.low()), key.bits());
        if (key.matchKind().equals("range")) {
            return Map.of(1, 4, 6, Map.of(1, low, 2, bytes(high(field), key.bits())));
        } else if (field.high().length() > 0) {
            throw new IllegalArgumentException("a range cannot go in a key field that is " + key.matchKind());
        }
        BigInteger everyBit = Arithmetic.ones(key.bits());
        return switch (key.matchKind()) {
            case "exact" -> Map.of(1, 0, 2, Map.of(1, low));
            case "lpm" -> Map.of(1, 1, 3, Map.of(1, low, 2, key.bits()));
            default -> Map.of(1, 2, 4, Map.of(1, low, 2, bytes(everyBit, key.bits())));
        };
    }

    private static Sequence data(Schema.Action action, List<Blob> arguments) {
        List<Integer> widths = action.parameterBits();
        requireCount(action.name(), "parameters", widths.size(), arguments.size());
        return new Sequence(
                TType.STRING,
                IntStream.range(0, widths.size())
                        .mapToObj(i -> bytes(number(arguments.get(i)), widths.get(i)))
                        .toList());
    }

    private static void requireCount(String owner, String what, int expected, int given) {
        if (expected != given) {
            throw new IllegalArgumentException(owner + " has " + expected + " " + what + ", not " + given);
        }
    }

    private static EntryId id(Schema.Table table, List<TableChange.Field> key) {
        Stream<BigInteger> bounds = key.stream().flatMap(field -> Stream.of(number(field.low()), high(field)));
        return new EntryId(table.name(), bounds.toList());
    }

    private static BigInteger high(TableChange.Field field) {
        return number(field.high().length() == 0 ? field.low() : field.high());
    }

    private static BigInteger number(Blob value) {
        return new BigInteger(1, value.array());
    }

    private static byte[] bytes(BigInteger value, int bits) {
        if (value.bitLength() > bits) {
            throw new IllegalArgumentException(value + " does not fit in " + bits + " bits");
        }
        byte[] signed = value.toByteArray();
        byte[] bytes = new byte[(bits + 7) / 8];
        int length = Math.min(signed.length, bytes.length);
        System.arraycopy(signed, signed.length - length, bytes, bytes.length - length, length);
        return bytes;
    }

    @Override
    public void close() {
        process.close();
    }
}
