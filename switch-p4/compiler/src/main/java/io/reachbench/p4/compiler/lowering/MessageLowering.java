package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.syntax.P4Parser.CallContext;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Place;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** {@code digest} and {@code log_msg}, which hand values to the pipeline's listener. */
final class MessageLowering {
    private static final String PLACEHOLDER = "{}";

    private MessageLowering() {}

    static void digest(LoweringContext c, CallContext node, Value receiver, Value data) {
        List<Value> fields = PacketLowering.leaves(data);
        c.code().run("digest", message(c, node, "", fields), WordOps.low(receiver), inMemory(c.code(), fields));
    }

    /** The arguments are the format, and perhaps a list with a member for each {@code {}} in it. */
    static void log(LoweringContext c, CallContext node, List<Value> arguments) {
        String[] parts = ((Value.Text) arguments.get(0)).text().split(Pattern.quote(PLACEHOLDER), -1);
        Value data = arguments.size() > 1 ? arguments.get(1) : new Value.Group(Type.Opaque.LIST, List.of());
        List<? extends Value> members = members(data);
        if (parts.length - 1 != members.size()) {
            throw invalid(
                    node,
                    "the message has " + (parts.length - 1) + " of {}, but there are " + members.size() + " values");
        }
        StringBuilder format = new StringBuilder(parts[0]);
        for (int i = 0; i < members.size(); i++) {
            format.append(format(members.get(i))).append(parts[i + 1]);
        }
        List<Value> fields = PacketLowering.leaves(data).stream()
                .filter(field -> !field.type().equals(Type.Opaque.INT))
                .toList();
        c.code().run("log", message(c, node, format.toString(), fields), inMemory(c.code(), fields));
    }

    private static List<? extends Value> members(Value value) {
        if (value instanceof Value.Group group) {
            return group.members();
        }
        return value.type().depth() > 0 ? ((Place) value).parts() : List.of(value);
    }

    private static String format(Value value) {
        if (value instanceof Value.Constant number && number.type().equals(Type.Opaque.INT)) {
            return number.value().toString();
        } else if (!(value instanceof Value.Group) && value.type().depth() == 0) {
            return PLACEHOLDER;
        }
        List<? extends Value> members = members(value);
        return IntStream.range(0, members.size())
                .mapToObj(i -> (value.type() instanceof Type.Struct struct
                                ? struct.fields().get(i).name() + ":"
                                : "")
                        + format(members.get(i)))
                .collect(Collectors.joining(",", "(", ")"));
    }

    private static Ir.Expr message(LoweringContext c, CallContext node, String text, List<Value> fields) {
        for (Value field : fields) {
            if (!field.type().isScalar()) {
                throw invalid(node, "cannot report " + field.type() + ", which has no fixed width");
            }
        }
        return c.objects()
                .message(
                        text, fields.stream().map(field -> field.type().width()).toList());
    }

    private static Ir.Expr inMemory(IrBuilder code, List<Value> fields) {
        int start = code.nextAddress();
        fields.forEach(field -> Assignments.copyOf(code, field));
        return Ir.reading(Ir.of(start), code.nextAddress() - start);
    }
}
