package io.reachbench.p4.compiler.lowering;

import io.reachbench.p4.compiler.ir.Branch;
import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.lowering.ArgumentPassing.Argument;
import io.reachbench.p4.compiler.syntax.P4Parser.CallContext;
import io.reachbench.p4.compiler.types.Symbol.Parameter;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Type.Bool;
import io.reachbench.p4.compiler.types.Type.Enumeration;
import io.reachbench.p4.compiler.types.Type.Field;
import io.reachbench.p4.compiler.types.Type.Struct;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Computed;
import io.reachbench.p4.compiler.types.Value.ExternInstance;
import io.reachbench.p4.compiler.types.Value.Group;
import io.reachbench.p4.compiler.types.Value.ListedAction;
import io.reachbench.p4.compiler.types.Value.Place;
import io.reachbench.p4.compiler.types.Value.TableInstance;
import io.reachbench.p4.runtime.MaskIndex;
import io.reachbench.p4.runtime.TableSpec;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lowers {@code table.apply()}: fill in the key, look it up, and run whichever action the runtime chose. */
final class TableLowering {
    private TableLowering() {}

    static Value apply(LoweringContext caller, CallContext node, TableInstance table) {
        LoweringContext c = caller.in(table.scope());
        IrBuilder code = c.code();
        TableSpec spec = table.spec();
        List<Value> keys = ExpressionLowering.lowerAll(c, table.keys());
        List<Expr> packed = WordOps.extract(List.of(), 0, spec.keyBits());
        for (int i = 0; i < keys.size(); i++) {
            packed = WordOps.insert(code, packed, keys.get(i), spec.shift(i));
        }
        Place key = store(code, packed);
        Expr row = lookup(c, table.number(), key);
        Expr hit = Ir.not(Ir.not(row));
        applyExterns(c, node, table, row, hit);
        code.trace("traceLookup", Ir.of(table.number()), key.reading(), row);
        Expr start = code.save(Ir.op(Op.MULTIPLY, row, spec.rowWords()));
        IntFunction<Expr> result = word -> Ir.call(Ir.ROW_WORD, Ir.of(table.number()), Ir.op(Op.ADD, start, word));
        Expr chosen = code.save(result.apply(0));
        Map<String, BigInteger> numbers = new LinkedHashMap<>();
        for (int i = 0; i < table.actions().size(); i++) {
            ListedAction listed = table.actions().get(i);
            Expr runs = Ir.op(Op.EQUAL, chosen, i);
            code.markBranch(
                    Branch.at(listed.at(), "action " + listed.action().name() + " of table " + spec.name()), runs);
            code.when(runs, () -> run(c, listed, result));
            numbers.put(listed.action().name(), BigInteger.valueOf(i));
        }
        Type actions = new Enumeration("the action list of " + spec.name(), null, numbers);
        List<Field> fields =
                List.of(new Field("hit", Bool.TYPE), new Field("miss", Bool.TYPE), new Field("action_run", actions));
        Struct type = TypeResolver.layOut(node, Struct.Kind.STRUCT, "the result of apply()", fields);
        Value miss = new Computed(Bool.TYPE, Ir.not(hit));
        return new Group(type, List.of(new Computed(Bool.TYPE, hit), miss, new Computed(actions, chosen)));
    }

    /** The row that a packed key matches, which is zero on a miss. */
    static Expr lookup(LoweringContext c, int table, List<Expr> packed) {
        return lookup(c, table, store(c.code(), packed));
    }

    private static Place store(IrBuilder code, List<Expr> packed) {
        Place key = code.variable(new Type.Bits(Long.SIZE * packed.size(), false));
        Assignments.initialize(code, key, new Computed(key.type(), packed));
        return key;
    }

    private static Expr lookup(LoweringContext c, int table, Place key) {
        TableSpec spec = c.objects().tables.get(table);
        if (spec.keys().isEmpty()) {
            return Ir.ZERO;
        } else if (c.objects().optimized && spec.indexClass() != MaskIndex.class && spec.keyWords() <= 2) {
            return c.code()
                    .save(new Ir.Call(
                            Ir.FIND,
                            Stream.concat(Stream.of(Ir.of(table)), WordOps.of(key).stream())
                                    .toList()));
        }
        return c.code().save(Ir.call("lookup", Ir.of(table), key.reading()));
    }

    /** As in BMv2, a hit is counted and metered whether or not its action mentions the counter or the meter. */
    private static void applyExterns(LoweringContext c, CallContext node, TableInstance table, Expr row, Expr hit) {
        IrBuilder code = c.code();
        Expr number = Ir.of(table.number());
        ExternInstance selector = table.externs().get("action_selector");
        if (selector != null) {
            Value data = new Group(Type.Opaque.LIST, ExpressionLowering.lowerAll(c, table.selectorKeys()));
            code.when(
                    hit,
                    () -> code.run(
                            "select",
                            number,
                            row,
                            ChecksumLowering.ofValidFields(
                                    c, node, data, selector.arguments().get(0), false)));
        }
        if (table.spec().externs().idleTimeouts()) {
            code.when(hit, () -> code.run("touch", number, row));
        }
        Expr entry = Ir.op(Op.ADD, row, -1);
        ExternInstance counter = table.externs().get("direct_counter");
        if (counter != null) {
            code.when(
                    hit,
                    () -> code.run(
                            "count",
                            Ir.of(ExternObjects.directCells(
                                    c, node, counter, table.spec().size())),
                            entry));
        }
        ExternInstance meter = table.externs().get("direct_meter");
        if (meter != null) {
            code.store(meter.number(), Ir.ZERO);
            int cells = ExternObjects.directCells(c, node, meter, table.spec().size());
            code.when(
                    hit,
                    () -> code.store(
                            meter.number(), Ir.op(Op.ADD, ExternObjects.colour(code, meter, cells, entry), 1)));
        }
    }

    private static void run(LoweringContext c, ListedAction listed, IntFunction<Expr> result) {
        List<Argument> arguments =
                new ArrayList<>(ArgumentPassing.evaluate(c, listed.at(), listed.boundParameters(), listed.bound()));
        int word = 1;
        for (Parameter parameter : listed.dataParameters()) {
            List<Expr> words = IntStream.range(word, word + parameter.type().words())
                    .mapToObj(result)
                    .toList();
            arguments.add(new Argument(parameter, new Computed(parameter.type(), words)));
            word += words.size();
        }
        CallInliner.inline(c, listed.action(), arguments);
    }
}
