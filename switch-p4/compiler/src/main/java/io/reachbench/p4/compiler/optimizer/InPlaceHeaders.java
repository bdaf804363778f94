package io.reachbench.p4.compiler.optimizer;

import static java.util.Objects.requireNonNull;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.ir.IrTree;
import io.reachbench.p4.compiler.ir.Layout;
import io.reachbench.p4.compiler.ir.Layout.Field;
import io.reachbench.p4.compiler.ir.Layout.Header;
import io.reachbench.p4.compiler.ir.Stage;
import io.reachbench.p4.runtime.Arithmetic;
import io.reachbench.p4.runtime.Intrinsic;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Leaves headers in the packet buffer. Extracting one only notes its offset, and a field is read or written there when
 * the program uses it. The deparser copies nothing while the headers that it emits lie one after another.
 *
 * <p>Until a header is extracted its offset is zero, where the buffer holds zeros. If it is still so after the parser,
 * and the program may write to the header, it gets its zeroed home. So a header that the parser writes to stays in words.
 */
public final class InPlaceHeaders {
    /** A field that is loaded in this many places also has a copy in its word, so that the JIT can merge tests of it. */
    private static final int LOADS_WORTH_A_COPY = 4;

    private final Map<Integer, Header> headers = new LinkedHashMap<>();
    private final NavigableMap<Integer, PlacedField> fields = new TreeMap<>();
    private final BitSet bufferedWords = new BitSet();
    private final WordUse use = new WordUse();
    private final int spare;
    /** The deparser has yet to write the bytes of the buffer between these two words' offsets. */
    private final int runStart;

    private final int runEnd;

    private record PlacedField(Expr start, Field field, boolean copied) {
        int words() {
            return Arithmetic.words(field.width());
        }

        PacketBits word(int address) {
            int below = 64 * (address - field.address());
            int width = Math.min(64, field.width() - below);
            return new PacketBits(start, field.offset() + field.width() - below - width, width);
        }
    }

    public InPlaceHeaders(Layout layout, Map<Stage, List<Stmt>> stages) {
        spare = layout.spare();
        runStart = spare + 1;
        runEnd = spare + 2;
        Set<Expr> addresses =
                layout.headers().stream().map(header -> Ir.of(header.address())).collect(Collectors.toSet());
        Predicate<Ir.Transfer> ofOthers = transfer -> !addresses.contains(transfer.address());
        stages.values().forEach(body -> use.add(body, ofOthers));
        BitSet inParser = new WordUse().add(stages.getOrDefault(Stage.PARSE, List.of()), ofOthers).written;
        for (Header header : layout.headers()) {
            if (!hasField(inParser, header) && !hasField(layout.indexed(), header)) {
                headers.put(header.address(), header);
                header.fields().forEach(field -> place(header, field));
            }
        }
    }

    private static boolean hasField(BitSet words, Header header) {
        return !words.get(header.address() + 1, header.address() + header.words())
                .isEmpty();
    }

    private void place(Header header, Field field) {
        boolean copied = field.width() <= 64 && use.loads(field.address()) >= LOADS_WORTH_A_COPY;
        PlacedField placed = new PlacedField(Ir.load(header.offsetWord()), field, copied);
        fields.put(field.address(), placed);
        bufferedWords.set(field.address(), field.address() + placed.words(), !copied);
    }

    /** The words whose values are now in the packet buffer. They only pass through memory on their way to or from a call. */
    public BitSet bufferedWords() {
        return bufferedWords;
    }

    public List<Stmt> rewrite(Stage stage, List<Stmt> body) {
        List<Stmt> result = new ArrayList<>();
        if (stage == Stage.DEPARSE) {
            result.addAll(emptyRun());
        }
        result.addAll(rewrite(body));
        if (stage == Stage.PARSE) {
            headers.values().stream()
                    .filter(header -> hasField(use.written, header))
                    .forEach(header -> result.add(Ir.when(
                            Ir.not(Ir.load(header.offsetWord())),
                            Ir.store(header.offsetWord(), Ir.of(header.home())),
                            zero(header))));
        } else if (stage == Stage.DEPARSE) {
            Expr payload = Ir.load(Intrinsic.CURSOR);
            result.add(Ir.when(
                    Ir.not(Ir.op(Op.EQUAL, payload, Ir.load(runEnd))),
                    Ir.store(runStart, Ir.call("joinPayload", Ir.load(runStart), Ir.load(runEnd), payload))));
            result.add(Ir.store(Intrinsic.UNCOPIED, Ir.load(runStart)));
        }
        return result;
    }

    private List<Stmt> rewrite(List<Stmt> body) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt statement : body) {
            if (statement instanceof Ir.Transfer transfer) {
                transfer(transfer, result);
            } else if (!clearsHeader(statement, result) && !storesFieldInCell(statement, result)) {
                other(IrTree.mapBodies(IrTree.mapLoads(statement, this::load), this::rewrite), result);
            }
        }
        return result;
    }

    private Expr load(Expr load) {
        int word = IrTree.loaded(load);
        return word >= 0 && bufferedWords.get(word)
                ? requireNonNull(fieldAt(word)).word(word).read()
                : load;
    }

    private @Nullable PlacedField fieldAt(int word) {
        Map.Entry<Integer, PlacedField> below = fields.floorEntry(word);
        return below != null && word < below.getKey() + below.getValue().words() ? below.getValue() : null;
    }

    private void transfer(Ir.Transfer transfer, List<Stmt> result) {
        Header header = headers.get(IrTree.fixed(transfer.address()));
        if (header == null) {
            if (!transfer.extracts()) {
                result.add(writeRun());
                result.addAll(emptyRun());
            }
            result.addAll(rewrite(transfer.body()));
        } else if (transfer.extracts()) {
            result.add(Ir.store(header.offsetWord(), Ir.load(Intrinsic.CURSOR)));
            copiedFields(header)
                    .forEach(word -> result.add(Ir.store(
                            word, requireNonNull(fieldAt(word)).word(word).read())));
        } else {
            Expr offset = Ir.load(header.offsetWord());
            result.add(continueRunAt(offset));
            result.add(Ir.store(runEnd, Ir.op(Op.ADD, offset, header.bytes())));
        }
    }

    private IntStream copiedFields(Header header) {
        return header.fields().stream().mapToInt(Field::address).filter(word -> !bufferedWords.get(word));
    }

    private List<Stmt> emptyRun() {
        return List.of(Ir.store(runStart, Ir.ZERO), Ir.store(runEnd, Ir.ZERO));
    }

    private Stmt continueRunAt(Expr offset) {
        return Ir.when(Ir.not(Ir.op(Op.EQUAL, offset, Ir.load(runEnd))), writeRun(), Ir.store(runStart, offset));
    }

    private Stmt writeRun() {
        return Ir.when(Ir.load(runEnd), Ir.run("writeBytes", Ir.load(runStart), Ir.load(runEnd)));
    }

    /** What {@code setValid} does to a large header. */
    private boolean clearsHeader(Stmt statement, List<Stmt> result) {
        if (!(statement instanceof Ir.Run run
                && run.call().method().equals("clear")
                && run.call().arguments().get(0) instanceof Ir.Span span)) {
            return false;
        }
        Header header = headers.get(IrTree.fixed(span.address()));
        if (header == null || header.words() != span.words()) {
            return false;
        }
        result.add(Ir.store(header.address(), Ir.ZERO));
        result.add(zero(header));
        copiedFields(header).forEach(word -> result.add(Ir.store(word, Ir.ZERO)));
        return true;
    }

    /** A wide field goes to a register without passing through memory. */
    private boolean storesFieldInCell(Stmt statement, List<Stmt> result) {
        if (!(IrTree.mapLoads(statement, this::load) instanceof Ir.Run run
                && run.call().method().equals("writeWideCell"))) {
            return false;
        }
        List<Expr> arguments = run.call().arguments();
        PlacedField placed = fields.get(IrTree.fixed(((Ir.Span) arguments.get(2)).address()));
        if (placed == null || placed.field().width() % 64 != 0 || placed.field().offset() % 8 != 0) {
            return false;
        }
        result.add(Ir.run(
                "writeWideCellFromPacket",
                arguments.get(0),
                arguments.get(1),
                Ir.op(Op.ADD, placed.start(), placed.field().offset() / 8),
                arguments.get(3)));
        return true;
    }

    private static Stmt zero(Header header) {
        return Ir.run("zeroBytes", Ir.load(header.offsetWord()), Ir.of(header.bytes()));
    }

    /** Takes a statement whose loads and bodies have been rewritten. */
    private void other(Stmt statement, List<Stmt> result) {
        List<Stmt> after = new ArrayList<>();
        IrTree.forEachExpr(statement, expr -> {
            if (expr instanceof Ir.Span span && span.address() instanceof Ir.Const first) {
                fields.subMap((int) first.value(), (int) first.value() + span.words())
                        .values()
                        .forEach(field -> move(field, span.written(), span.written() ? after : result));
            }
        });
        if (statement instanceof Ir.Store store && fieldAt(IrTree.fixed(store.address())) != null) {
            store(IrTree.fixed(store.address()), store.value(), result);
        } else {
            result.add(statement);
        }
        result.addAll(after);
    }

    private void store(int word, Expr value, List<Stmt> result) {
        PlacedField field = requireNonNull(fieldAt(word));
        Expr saved = value;
        if (field.copied() || (field.word(word).isSplit() && !(value instanceof Ir.Const))) {
            int holder = field.copied() ? word : spare;
            result.add(Ir.store(holder, value));
            saved = Ir.load(holder);
        }
        result.addAll(field.word(word).write(saved));
    }

    /** Copies a field from its words to the packet buffer, or the other way. */
    private static void move(PlacedField placed, boolean toPacket, List<Stmt> result) {
        Field field = placed.field();
        int end = field.offset() + field.width();
        int bulk = end % 8 == 0 && field.width() >= 128 ? field.width() / 64 : 0;
        if (bulk > 0) {
            result.add(Ir.run(
                    toPacket ? "overwriteWords" : "readWords",
                    new Ir.Span(Ir.of(field.address()), bulk, !toPacket),
                    Ir.op(Op.ADD, placed.start(), end / 8 - 8L * bulk),
                    Ir.of(bulk)));
        }
        for (int word = field.address() + bulk; word < field.address() + placed.words(); word++) {
            result.addAll(
                    toPacket
                            ? placed.word(word).write(Ir.load(word))
                            : List.of(Ir.store(word, placed.word(word).read())));
        }
    }
}
