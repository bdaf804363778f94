package io.reachbench.p4.compiler.types;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.syntax.P4Parser.ArgumentContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ExpressionContext;
import io.reachbench.p4.compiler.types.Symbol.BlockType;
import io.reachbench.p4.compiler.types.Symbol.ExternType;
import io.reachbench.p4.compiler.types.Type.Bool;
import io.reachbench.p4.compiler.types.Type.Field;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Type.Stack;
import io.reachbench.p4.compiler.types.Type.Struct;
import io.reachbench.p4.runtime.Arithmetic;
import io.reachbench.p4.runtime.TableSpec;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/**
 * The result of lowering an expression. Its side effects have been emitted, but it may still have to read memory, so
 * it must be used, or saved with {@code Assignments.snapshot}, before anything else is written.
 */
public sealed interface Value extends Symbol {
    Value NOTHING = new Marker(Opaque.VOID);
    Value DONT_CARE = new Marker(Opaque.ANY);

    Type type();

    /** A scalar or an {@code int} known at compile time. A signed one may be negative. */
    record Constant(Type type, BigInteger value) implements Value {
        public static Constant of(boolean truth) {
            return new Constant(Bool.TYPE, truth ? BigInteger.ONE : BigInteger.ZERO);
        }

        public static Constant of(Type type, long value) {
            return new Constant(type, BigInteger.valueOf(value));
        }

        /** The bits of a scalar, as an unsigned number. */
        public BigInteger bits() {
            return Arithmetic.wrap(value, type.width(), false);
        }
    }

    /** A scalar as an expression for each of its words. */
    record Computed(Type type, List<Expr> words) implements Value {
        public Computed(Type type, Expr word) {
            this(type, List.of(word));
        }
    }

    /** A value in memory. {@code parent} is the struct, header, union or stack that it is part of. */
    record Place(
            Type type,
            Expr address,
            boolean writable,
            @Nullable Place parent) implements Value {
        public Expr address(int offset) {
            return Ir.op(Op.ADD, address, offset);
        }

        public Expr word(int offset) {
            return new Ir.Load(address(offset));
        }

        public Ir.Span reading() {
            return Ir.reading(address, type.words());
        }

        public Ir.Span writing() {
            return Ir.writing(address, type.words());
        }

        public Place field(Field field) {
            return new Place(field.type(), address(field.offset()), writable, this);
        }

        public Place element(Stack stack, Expr index) {
            Expr offset = Ir.op(Op.MULTIPLY, index, stack.element().words());
            return new Place(stack.element(), Ir.op(Op.ADD, address(1), offset), writable, this);
        }

        /** The fields of a struct or the elements of a stack; nothing for other types. */
        public List<Place> parts() {
            if (type instanceof Stack stack) {
                return IntStream.range(0, stack.size())
                        .mapToObj(i -> element(stack, Ir.of(i)))
                        .toList();
            }
            return type instanceof Struct struct
                    ? struct.fields().stream().map(this::field).toList()
                    : List.of();
        }

        public Place readOnly() {
            return new Place(type, address, false, parent);
        }
    }

    /** Some bits of a scalar in memory. */
    record Slice(Type type, Place whole, int low) implements Value {}

    /** The members of {@code {a, b}}, or with names, of {@code {x = a, y = b}}. Once typed, they are in field order. */
    record Group(Type type, List<String> names, List<Value> members) implements Value {
        public Group(Type type, List<Value> members) {
            this(type, List.of(), members);
        }
    }

    /** {@code c ? a : b} whose arms, such as {@code 1} and {@code 2}, wait for a type from their context. */
    record Choice(Type type, Expr condition, Value yes, Value no) implements Value {}

    /** A value of which only the type matters. */
    record Marker(Type type) implements Value {}

    /** A string literal, without its quotes. */
    record Text(String text) implements Value {
        @Override
        public Type type() {
            return Opaque.STRING;
        }
    }

    /**
     * An instance of an extern.
     *
     * @param scope binds the extern's type parameters
     * @param arguments those of its constructor
     * @param number of its cells' array in the runtime; for a direct meter, the address of its last colour plus one
     */
    record ExternInstance(ExternType extern, Scope scope, InstancePath path, List<Value> arguments, int number)
            implements Value {
        @Override
        public Type type() {
            return new Opaque(extern.name());
        }
    }

    /** The runtime keeps a value set as the table with this number. */
    record ValueSet(int number, int width) implements Value {
        @Override
        public Type type() {
            return new Opaque("value_set");
        }
    }

    /** A parser or a control. The scope binds its constructor's parameters, and the path prefixes its tables' names. */
    record BlockInstance(BlockType block, Scope scope, InstancePath path) implements Value {
        @Override
        public Type type() {
            return new Opaque(block.kind());
        }
    }

    /** An action in a table's list, with the arguments that the list gives its directional parameters. */
    record ListedAction(
            Routine action, ParserRuleContext at, List<ArgumentContext> bound, boolean inEntries, boolean asDefault) {
        public List<Parameter> boundParameters() {
            return action.parameters().stream()
                    .takeWhile(parameter -> parameter.direction() != Direction.NONE)
                    .toList();
        }

        public List<Parameter> dataParameters() {
            List<Parameter> all = action.parameters();
            return all.subList(boundParameters().size(), all.size());
        }
    }

    /** {@code externs} holds its direct counter and meter, and its profile or selector, by the name of their extern. */
    record TableInstance(
            int number,
            TableSpec spec,
            List<ExpressionContext> keys,
            List<ExpressionContext> selectorKeys,
            List<ListedAction> actions,
            Map<String, ExternInstance> externs,
            Scope scope)
            implements Value {
        @Override
        public Type type() {
            return new Opaque("table");
        }
    }
}
