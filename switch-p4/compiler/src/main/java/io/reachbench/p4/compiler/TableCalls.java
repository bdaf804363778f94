package io.reachbench.p4.compiler;

import io.reachbench.p4.compiler.Arguments.Argument;
import io.reachbench.p4.compiler.Arguments.Direction;
import io.reachbench.p4.compiler.Arguments.Parameter;
import io.reachbench.p4.compiler.Ir.Expr;
import io.reachbench.p4.compiler.Ir.Op;
import io.reachbench.p4.compiler.P4Parser.ArgumentContext;
import io.reachbench.p4.compiler.P4Parser.CallContext;
import io.reachbench.p4.compiler.Symbol.Routine;
import io.reachbench.p4.compiler.Type.Bool;
import io.reachbench.p4.compiler.Type.Enumeration;
import io.reachbench.p4.compiler.Type.Field;
import io.reachbench.p4.compiler.Type.Struct;
import io.reachbench.p4.compiler.Value.Computed;
import io.reachbench.p4.compiler.Value.Group;
import io.reachbench.p4.compiler.Value.Place;
import io.reachbench.p4.compiler.Value.TableInstance;
import io.reachbench.p4.runtime.TableSpec;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;

/** Lowers {@code table.apply()}: fill in the key, look it up, and run whichever action the runtime chose. */
final class TableCalls {
    /** An action in a table's list, with the arguments that the list gives its directional parameters. */
    record Listed(
            Routine action, ParserRuleContext at, List<ArgumentContext> bound, boolean inEntries, boolean asDefault) {
        List<Parameter> boundParameters() {
            return action.parameters().stream()
                    .takeWhile(parameter -> parameter.direction() != Direction.NONE)
                    .toList();
        }

        List<Parameter> dataParameters() {
            return action.parameters()
                    .subList(boundParameters().size(), action.parameters().size());
        }
    }

    private TableCalls() {}

    static Value apply(Context caller, CallContext node, TableInstance table) {
        Context c = caller.in(table.scope());
        Code code = c.code();
        TableSpec spec = table.spec();
        int address = spec.keyAddress();
        for (Value field : Expressions.lowerAll(c, table.keys())) {
            Assignments.initialize(code, new Place(field.type(), Ir.of(address), true, null), field);
            address += field.type().words();
        }
        Expr hit = code.save(Ir.call("lookup", Ir.of(table.number())));
        code.trace("traceLookup", Ir.of(table.number()), hit);
        Expr chosen = code.save(Ir.load(spec.resultAddress()));
        Map<String, BigInteger> numbers = new LinkedHashMap<>();
        for (int i = 0; i < table.actions().size(); i++) {
            Listed listed = table.actions().get(i);
            Expr runs = Ir.op(Op.EQUAL, chosen, i);
            code.reach(Branch.at(listed.at(), "action " + listed.action().name() + " of table " + spec.name()), runs);
            code.when(runs, () -> run(c, listed, spec.resultAddress() + 1));
            numbers.put(listed.action().name(), BigInteger.valueOf(i));
        }
        Type actions = new Enumeration("the action list of " + spec.name(), null, numbers);
        Struct result = Types.layOut(
                node,
                Struct.Kind.STRUCT,
                "the result of apply()",
                List.of(
                        new Field("hit", Bool.TYPE, 0, List.of()),
                        new Field("miss", Bool.TYPE, 0, List.of()),
                        new Field("action_run", actions, 0, List.of())));
        return new Group(
                result,
                List.of(),
                List.of(
                        new Computed(Bool.TYPE, hit),
                        new Computed(Bool.TYPE, Ir.not(hit)),
                        new Computed(actions, chosen)));
    }

    private static void run(Context c, Listed listed, int dataAddress) {
        List<Argument> arguments =
                new ArrayList<>(Arguments.evaluate(c, listed.at(), listed.boundParameters(), listed.bound()));
        int address = dataAddress;
        for (Parameter parameter : listed.dataParameters()) {
            arguments.add(new Argument(parameter, new Place(parameter.type(), Ir.of(address), false, null)));
            address += parameter.type().words();
        }
        Calls.inline(c, listed.action(), arguments);
    }
}
