package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.lowering.ArgumentPassing.Argument;
import io.reachbench.p4.compiler.syntax.P4Parser.ActionElementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ActionsPropertyContext;
import io.reachbench.p4.compiler.syntax.P4Parser.AnnotationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ArgumentContext;
import io.reachbench.p4.compiler.syntax.P4Parser.CallContext;
import io.reachbench.p4.compiler.syntax.P4Parser.EntriesPropertyContext;
import io.reachbench.p4.compiler.syntax.P4Parser.EntryContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ExpressionContext;
import io.reachbench.p4.compiler.syntax.P4Parser.KeyElementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.KeyPropertyContext;
import io.reachbench.p4.compiler.syntax.P4Parser.PropertyContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ReferenceContext;
import io.reachbench.p4.compiler.syntax.P4Parser.TableDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ValuePropertyContext;
import io.reachbench.p4.compiler.types.InstancePath;
import io.reachbench.p4.compiler.types.Symbol.Direction;
import io.reachbench.p4.compiler.types.Symbol.Parameter;
import io.reachbench.p4.compiler.types.Symbol.Routine;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Value.ExternInstance;
import io.reachbench.p4.compiler.types.Value.ListedAction;
import io.reachbench.p4.compiler.types.Value.TableInstance;
import io.reachbench.p4.runtime.Arithmetic;
import io.reachbench.p4.runtime.Match;
import io.reachbench.p4.runtime.TableSpec;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks a table's properties and describes the table to the runtime. */
final class TableChecker {
    private static final int DEFAULT_SIZE = 1024;
    private static final Set<String> PROPERTIES = Set.of(
            "key",
            "actions",
            "entries",
            "default_action",
            "size",
            "counters",
            "meters",
            "implementation",
            "support_timeout");

    private final LoweringContext c;
    private final TableDeclarationContext node;
    private final Map<String, PropertyContext> properties = new HashMap<>();
    private final List<KeyElementContext> keys = new ArrayList<>();
    private final List<ExpressionContext> selectorKeys = new ArrayList<>();
    private final Map<String, ExternInstance> externs = new HashMap<>();
    private final List<ListedAction> actions = new ArrayList<>();

    private TableChecker(LoweringContext c, TableDeclarationContext node) {
        this.c = c;
        this.node = node;
    }

    static TableInstance declare(LoweringContext c, TableDeclarationContext node, List<AnnotationContext> annotations) {
        TableChecker table = new TableChecker(c, node);
        table.readProperties();
        InstancePath path = c.child(annotations, node.name());
        int number = c.objects().table(node, path.key(), () -> table.describe(path.name()));
        return new TableInstance(
                number,
                c.objects().tables.get(number),
                table.keys.stream().map(KeyElementContext::expression).toList(),
                table.selectorKeys,
                table.actions,
                table.externs,
                c.scope().child());
    }

    private void readProperties() {
        for (PropertyContext property : node.property()) {
            String name = property.getChild(property.getStart().getText().equals("const") ? 1 : 0)
                    .getText();
            if (!PROPERTIES.contains(name)) {
                throw unsupported(property, "the table property " + name);
            } else if (properties.put(name, property) != null) {
                throw invalid(property, "the property " + name + " is given twice");
            }
        }
        if (properties.get("key") instanceof KeyPropertyContext key) {
            for (KeyElementContext element : key.keyElement()) {
                if (element.name().getText().equals("selector")) {
                    selectorKeys.add(element.expression());
                } else {
                    keys.add(element);
                }
            }
        }
        readExtern("counters", "direct_counter");
        readExtern("meters", "direct_meter");
        readExtern("implementation", "action_profile", "action_selector");
        if (!selectorKeys.isEmpty() && !externs.containsKey("action_selector")) {
            throw invalid(selectorKeys.get(0), "a selector key needs implementation = an action_selector");
        }
        if (!(properties.get("actions") instanceof ActionsPropertyContext listed)) {
            throw invalid(node, "a table needs an actions property");
        }
        for (ActionElementContext element : listed.actionElement()) {
            Routine action = action(element.expression());
            if (actions.stream().anyMatch(earlier -> earlier.action().name().equals(action.name()))) {
                throw invalid(element, action.name() + " is listed twice");
            }
            actions.add(new ListedAction(
                    action,
                    element,
                    arguments(element.expression()),
                    !Annotations.has(element.annotation(), "defaultonly"),
                    !Annotations.has(element.annotation(), "tableonly")));
        }
        if (!properties.containsKey("default_action") && position(noAction()) < 0) {
            actions.add(new ListedAction(noAction(), node, List.of(), false, true));
        }
    }

    private void readExtern(String property, String... allowed) {
        if (properties.get(property) instanceof ValuePropertyContext given) {
            if (!(ExpressionLowering.lower(c, given.expression()) instanceof ExternInstance instance)
                    || !List.of(allowed).contains(instance.extern().name())) {
                throw invalid(given.expression(), property + " needs an instance of " + String.join(" or ", allowed));
            }
            externs.put(instance.extern().name(), instance);
        }
    }

    private TableSpec.Externs describeExterns(int size) {
        List<Integer> direct = Stream.of("direct_counter", "direct_meter")
                .map(externs::get)
                .filter(Objects::nonNull)
                .map(instance -> ExternObjects.directCells(c, node, instance, size))
                .toList();
        if (!Collections.disjoint(
                direct,
                c.objects().tables.stream()
                        .flatMap(table -> table.externs().directArrays().stream())
                        .toList())) {
            throw invalid(node, "a direct counter or meter can belong to only one table");
        }
        boolean timeouts = properties.get("support_timeout") instanceof ValuePropertyContext given
                && Conversions.constant(given, ExpressionLowering.lower(c, given.expression(), Type.Bool.TYPE))
                                .value()
                                .signum()
                        != 0;
        return new TableSpec.Externs(
                direct, properties.containsKey("implementation"), externs.containsKey("action_selector"), timeouts);
    }

    private Routine noAction() {
        if (c.scope().resolve(node, "NoAction", true) instanceof Routine action
                && action.parameters().isEmpty()) {
            return action;
        }
        throw invalid(node, "NoAction must be the action of core.p4");
    }

    private Routine action(ExpressionContext use) {
        ExpressionContext name = use instanceof CallContext call ? call.expression() : use;
        if (name instanceof ReferenceContext reference
                && c.scope().resolve(reference) instanceof Routine action
                && action.action()) {
            return action;
        }
        throw invalid(use, name.getText() + " is not an action");
    }

    private static List<ArgumentContext> arguments(ExpressionContext use) {
        return use instanceof CallContext call ? call.arguments().argument() : List.of();
    }

    private int position(Routine action) {
        return actions.stream().map(listed -> listed.action().body()).toList().indexOf(action.body());
    }

    private TableSpec describe(String name) {
        IrBuilder code = c.code();
        List<Type> types = new ArrayList<>();
        code.check(() -> {
            keys.forEach(key ->
                    types.add(ExpressionLowering.lower(c, key.expression()).type()));
            actions.forEach(
                    listed -> ArgumentPassing.evaluate(c, listed.at(), listed.boundParameters(), listed.bound()));
        });
        List<TableSpec.Key> fields = IntStream.range(0, keys.size())
                .mapToObj(i -> key(keys.get(i), types.get(i)))
                .toList();
        if (fields.stream().filter(field -> field.kind() == TableSpec.Kind.LPM).count() > 1) {
            throw unsupported(node, "more than one lpm key in a table");
        }
        List<TableSpec.Action> described =
                actions.stream().map(TableChecker::describe).toList();
        List<TableSpec.Entry> entries = properties.get("entries") instanceof EntriesPropertyContext given
                ? entries(given, fields, types)
                : null;
        int size = properties.get("size") instanceof ValuePropertyContext given
                ? ExpressionLowering.integer(c, given.expression(), "a table's size", 0, Integer.MAX_VALUE)
                : DEFAULT_SIZE;
        size = Math.max(size, entries == null ? 0 : entries.size());
        ValuePropertyContext fallback = (ValuePropertyContext) properties.get("default_action");
        TableSpec spec = new TableSpec(
                name,
                fields,
                described,
                size,
                properties.containsKey("size"),
                fallback == null
                        ? new TableSpec.Call(position(noAction()), List.of())
                        : call(fallback.expression(), true),
                fallback != null && fallback.constant != null,
                entries,
                describeExterns(size));
        try {
            spec.validate();
        } catch (IllegalArgumentException e) {
            throw invalid(properties.getOrDefault("entries", node.property(0)), String.valueOf(e.getMessage()));
        }
        return spec;
    }

    private TableSpec.Key key(KeyElementContext key, Type type) {
        String kind = key.name().getText();
        if (!c.objects().matchKinds.contains(kind)) {
            throw invalid(key.name(), kind + " is not a match kind");
        } else if (!Set.of("exact", "lpm", "ternary", "optional", "range").contains(kind)) {
            throw unsupported(key.name(), "the match kind " + kind);
        } else if (!type.isScalar()) {
            throw invalid(key, "a key cannot have type " + type);
        }
        return new TableSpec.Key(
                Annotations.name(key.annotation()).orElse(key.expression().getText()),
                TableSpec.Kind.valueOf(kind.toUpperCase(Locale.ROOT)),
                type.width());
    }

    private static TableSpec.Action describe(ListedAction listed) {
        List<TableSpec.Parameter> data = new ArrayList<>();
        for (Parameter parameter : listed.dataParameters()) {
            if (parameter.direction() != Direction.NONE) {
                throw invalid(parameter.name(), "parameters with a direction must come before those without");
            } else if (!parameter.type().isScalar()) {
                throw unsupported(parameter.name(), "action data of type " + parameter.type());
            }
            data.add(new TableSpec.Parameter(
                    parameter.name().getText(), parameter.type().width()));
        }
        return new TableSpec.Action(listed.action().name(), data, listed.inEntries(), listed.asDefault());
    }

    private TableSpec.Call call(ExpressionContext use, boolean asDefault) {
        Routine action = action(use);
        int position = position(action);
        if (position < 0) {
            throw invalid(use, action.name() + " is not among the table's actions");
        }
        ListedAction listed = actions.get(position);
        if (asDefault ? !listed.asDefault() : !listed.inEntries()) {
            throw invalid(use, action.name() + " is marked " + (asDefault ? "@tableonly" : "@defaultonly"));
        }
        List<ArgumentContext> given = arguments(use);
        for (int i = 0; i < Math.min(given.size(), listed.bound().size()); i++) {
            if (given.get(i).name() == null
                    && !given.get(i)
                            .getText()
                            .equals(listed.bound().get(i).expression().getText())) {
                throw invalid(given.get(i), "this argument differs from the one in the table's actions");
            }
        }
        List<BigInteger> data = new ArrayList<>();
        c.code().check(() -> {
            for (Argument argument : ArgumentPassing.evaluate(c, use, action.parameters(), given)) {
                if (argument.parameter().direction() == Direction.NONE) {
                    data.add(Conversions.constant(use, argument.value()).bits());
                }
            }
        });
        return new TableSpec.Call(position, data);
    }

    /** As p4c has it for BMv2, an entry's priority is its position unless @priority says otherwise. */
    private List<TableSpec.Entry> entries(
            EntriesPropertyContext property, List<TableSpec.Key> fields, List<Type> types) {
        if (property.constant == null) {
            throw unsupported(property, "entries that are not const");
        } else if (fields.isEmpty() && !property.entry().isEmpty()) {
            throw invalid(property, "a table without a key cannot have entries");
        }
        List<TableSpec.Entry> entries = new ArrayList<>();
        for (EntryContext entry : property.entry()) {
            if (entry.priority != null) {
                throw unsupported(entry, "priority = in an entry; use @priority");
            }
            List<Keysets.Test> tests = Keysets.read(c, entry.keyset(), types);
            List<Match> key = IntStream.range(0, fields.size())
                    .mapToObj(i -> match(entry, fields.get(i), tests.get(i)))
                    .toList();
            List<Integer> priority = Annotations.numbers(c, entry.annotation(), "priority", Integer.MAX_VALUE);
            entries.add(new TableSpec.Entry(
                    key, call(entry.action, false), priority.isEmpty() ? entries.size() + 1 : priority.get(0)));
        }
        return entries;
    }

    private static Match match(EntryContext at, TableSpec.Key field, Keysets.Test test) {
        if (test instanceof Keysets.Equal equal) {
            return new Match.Exact(Conversions.constant(at, equal.value()).bits());
        } else if (test instanceof Keysets.Between between) {
            return new Match.Range(
                    Conversions.constant(at, between.low()).bits(),
                    Conversions.constant(at, between.high()).bits());
        }
        BigInteger all = Arithmetic.ones(field.width());
        BigInteger value = BigInteger.ZERO;
        BigInteger mask = BigInteger.ZERO;
        if (test instanceof Keysets.Masked masked) {
            value = Conversions.constant(at, masked.value()).bits();
            mask = Conversions.constant(at, masked.mask()).bits();
        } else if (field.kind() == TableSpec.Kind.RANGE) {
            return new Match.Range(BigInteger.ZERO, all);
        }
        boolean isPrefix = mask.equals(all.xor(all.shiftRight(mask.bitCount())));
        return field.kind() == TableSpec.Kind.LPM && isPrefix
                ? new Match.Lpm(value, mask.bitCount())
                : new Match.Ternary(value, mask);
    }
}
