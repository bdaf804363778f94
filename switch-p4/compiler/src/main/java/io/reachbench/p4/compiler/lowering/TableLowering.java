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
import io.reachbench.p4.compiler.types.Value.Group;
import io.reachbench.p4.compiler.types.Value.ListedAction;
import io.reachbench.p4.compiler.types.Value.Place;
import io.reachbench.p4.compiler.types.Value.TableInstance;
import io.reachbench.p4.runtime.TableSpec;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lowers {@code table.apply()}: fill in the key, look it up, and run whichever action the runtime chose. */
final class TableLowering {
    private TableLowering() {}

    static Value apply(LoweringContext caller, CallContext node, TableInstance table) {
        LoweringContext c = caller.in(table.scope());
        IrBuilder code = c.code();
        TableSpec spec = table.spec();
        int address = spec.keyAddress();
        for (Value field : ExpressionLowering.lowerAll(c, table.keys())) {
            Assignments.initialize(code, new Place(field.type(), Ir.of(address), true, null), field);
            address += field.type().words();
        }
        Expr hit = code.save(Ir.call("lookup", Ir.of(table.number())));
        code.trace("traceLookup", Ir.of(table.number()), hit);
        Expr chosen = code.save(Ir.load(spec.resultAddress()));
        Map<String, BigInteger> numbers = new LinkedHashMap<>();
        for (int i = 0; i < table.actions().size(); i++) {
            ListedAction listed = table.actions().get(i);
            Expr runs = Ir.op(Op.EQUAL, chosen, i);
            code.markBranch(
                    Branch.at(listed.at(), "action " + listed.action().name() + " of table " + spec.name()), runs);
            code.when(runs, () -> run(c, listed, spec.resultAddress() + 1));
            numbers.put(listed.action().name(), BigInteger.valueOf(i));
        }
        Type actions = new Enumeration("the action list of " + spec.name(), null, numbers);
        List<Field> fields =
                List.of(new Field("hit", Bool.TYPE), new Field("miss", Bool.TYPE), new Field("action_run", actions));
        Struct result = TypeResolver.layOut(node, Struct.Kind.STRUCT, "the result of apply()", fields);
        Value miss = new Computed(Bool.TYPE, Ir.not(hit));
        return new Group(result, List.of(new Computed(Bool.TYPE, hit), miss, new Computed(actions, chosen)));
    }

    private static void run(LoweringContext c, ListedAction listed, int dataAddress) {
        List<Argument> arguments =
                new ArrayList<>(ArgumentPassing.evaluate(c, listed.at(), listed.boundParameters(), listed.bound()));
        int address = dataAddress;
        for (Parameter parameter : listed.dataParameters()) {
            arguments.add(new Argument(parameter, new Place(parameter.type(), Ir.of(address), false, null)));
            address += parameter.type().words();
        }
        CallInliner.inline(c, listed.action(), arguments);
    }
}
