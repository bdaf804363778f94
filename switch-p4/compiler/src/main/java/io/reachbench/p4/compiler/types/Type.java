package io.reachbench.p4.compiler.types;

import io.reachbench.p4.runtime.Arithmetic;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A P4 type, with typedefs resolved, and its layout in words. {@code toString} gives its P4 spelling. */
public sealed interface Type {
    default int words() {
        return Arithmetic.words(width());
    }

    /** The width of a scalar, and zero for any other type. */
    default int width() {
        return 0;
    }

    default boolean isScalar() {
        return width() > 0;
    }

    default boolean is(Struct.Kind kind) {
        return this instanceof Struct struct && struct.kind() == kind;
    }

    /** How deeply other types nest in this one. */
    default int depth() {
        return 0;
    }

    record Bits(int width, boolean signed) implements Type {
        @Override
        public String toString() {
            return (signed ? "int<" : "bit<") + width + ">";
        }
    }

    record Bool() implements Type {
        public static final Type TYPE = new Bool();

        @Override
        public int width() {
            return 1;
        }

        @Override
        public String toString() {
            return "bool";
        }
    }

    /** An enum, {@code error}, or the actions of a table. Only a serializable enum has an underlying type. */
    record Enumeration(String name, @Nullable Bits underlying, Map<String, BigInteger> members) implements Type {
        @Override
        public int width() {
            return underlying == null ? 32 : underlying.width();
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** What a {@code type} declaration makes: a scalar that mixes with no other without a cast. */
    record Named(String name, Type underlying) implements Type {
        @Override
        public int width() {
            return underlying.width();
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** Laid out as its present width, then its bits. */
    record Varbit(int maxWidth) implements Type {
        @Override
        public int words() {
            return 1 + Arithmetic.words(maxWidth);
        }

        @Override
        public String toString() {
            return "varbit<" + maxWidth + ">";
        }
    }

    /** Laid out as its fields in order. A header's first word, before them, says whether it is valid. */
    record Struct(Kind kind, String name, List<Field> fields, int words, int depth) implements Type {
        public enum Kind {
            STRUCT,
            HEADER,
            UNION,
            TUPLE
        }

        public Optional<Field> field(String wanted) {
            return fields.stream().filter(field -> field.name().equals(wanted)).findFirst();
        }

        @Override
        public String toString() {
            return name;
        }
    }

    record Field(String name, Type type, int offset, List<Integer> fieldLists) {
        /** A field that has not been laid out yet and is in no field list. */
        public Field(String name, Type type) {
            this(name, type, 0, List.of());
        }
    }

    /** Laid out as the next index, the elements, and a spare element to which an index out of range leads. */
    record Stack(Struct element, int size) implements Type {
        @Override
        public int words() {
            return 1 + (size + 1) * element.words();
        }

        @Override
        public int depth() {
            return element.depth() + 1;
        }

        @Override
        public String toString() {
            return element + "[" + size + "]";
        }
    }

    /** A type whose values exist only at compile time: externs, parsers, controls and the constants below. */
    record Opaque(String name) implements Type {
        /** The type of integer constants that have no width. */
        public static final Type INT = new Opaque("int");
        /** The type of {@code {a, b}} until its context gives it one. */
        public static final Type LIST = new Opaque("a list");
        /** A type parameter of an extern's method, which takes the type of its argument. */
        public static final Type ANY = new Opaque("_");

        public static final Type VOID = new Opaque("void");
        public static final Type STRING = new Opaque("string");

        @Override
        public String toString() {
            return name;
        }
    }
}
