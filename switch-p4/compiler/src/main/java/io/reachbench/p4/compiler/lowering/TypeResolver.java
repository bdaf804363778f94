package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.tooLarge;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.syntax.Limits;
import io.reachbench.p4.compiler.syntax.P4Parser.EnumDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.EnumMemberContext;
import io.reachbench.p4.compiler.syntax.P4Parser.FieldContext;
import io.reachbench.p4.compiler.syntax.P4Parser.KnownTypeContext;
import io.reachbench.p4.compiler.syntax.P4Parser.StructDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.TypeArgumentsContext;
import io.reachbench.p4.compiler.syntax.P4Parser.TypeContext;
import io.reachbench.p4.compiler.types.Symbol;
import io.reachbench.p4.compiler.types.Symbol.BlockType;
import io.reachbench.p4.compiler.types.Symbol.ExternType;
import io.reachbench.p4.compiler.types.Symbol.TypeName;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Type.Bits;
import io.reachbench.p4.compiler.types.Type.Bool;
import io.reachbench.p4.compiler.types.Type.Enumeration;
import io.reachbench.p4.compiler.types.Type.Field;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Type.Stack;
import io.reachbench.p4.compiler.types.Type.Struct;
import io.reachbench.p4.compiler.types.Type.Varbit;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Constant;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Resolves type syntax, and builds declared types. */
final class TypeResolver {
    private TypeResolver() {}

    static Type resolve(LoweringContext c, TypeContext node) {
        Type type = node.knownType() != null
                ? resolve(c, node.knownType())
                : named(node, symbol(c, node), node.typeArguments());
        if (node.expression() == null) {
            return type;
        }
        if (!(type instanceof Struct element) || !(type.is(Struct.Kind.HEADER) || type.is(Struct.Kind.UNION))) {
            throw unsupported(node, "an array of " + type + "; a stack holds headers or header unions");
        }
        int size = ExpressionLowering.integer(c, node.expression(), "a stack's size", 1, Integer.MAX_VALUE);
        checkSize(node, (size + 1L) * element.words());
        return new Stack(element, size);
    }

    /** The declaration that a type's name refers to, or for a built-in type, the type. */
    static Symbol symbol(LoweringContext c, TypeContext node) {
        if (node.ID() == null) {
            return new TypeName(resolve(c, node));
        }
        return lookUp(c, node, node.ID().getText());
    }

    private static Symbol lookUp(LoweringContext c, ParserRuleContext at, String name) {
        return c.scope().resolve(at, name, at.getStart().getText().equals("."));
    }

    static List<Type> resolveAll(LoweringContext c, List<TypeContext> nodes) {
        return nodes.stream().map(node -> resolve(c, node)).toList();
    }

    static Type resolve(LoweringContext c, KnownTypeContext node) {
        if (node.base == null) {
            return named(node, lookUp(c, node, node.TYPE_NAME().getText()), node.typeArguments());
        }
        return switch (node.base.getText()) {
            case "bit" -> new Bits(node.getChildCount() == 1 ? 1 : width(c, node), false);
            case "int" -> node.getChildCount() == 1 ? Opaque.INT : new Bits(width(c, node), true);
            case "varbit" -> new Varbit(width(c, node));
            case "bool" -> Bool.TYPE;
            case "error" -> c.objects().errors;
            case "string" -> Opaque.STRING;
            case "void" -> Opaque.VOID;
            case "_" -> Opaque.ANY;
            case "tuple" -> tuple(c, node);
            default -> throw unsupported(node, "the type " + node.base.getText());
        };
    }

    /** Resolves the type of a variable or a field. */
    static Type stored(LoweringContext c, TypeContext node) {
        Type type = resolve(c, node);
        if (type instanceof Opaque) {
            throw invalid(node, "a variable or field cannot have type " + node.getText());
        }
        return type;
    }

    private static Type named(ParserRuleContext at, Symbol symbol, @Nullable TypeArgumentsContext arguments) {
        if (symbol instanceof TypeName name && arguments == null) {
            return name.type();
        } else if (symbol instanceof ExternType extern) {
            return new Opaque(extern.name());
        } else if (symbol instanceof BlockType block) {
            return new Opaque(block.kind());
        }
        throw invalid(at, at.getText() + " is not a type");
    }

    private static int width(LoweringContext c, KnownTypeContext node) {
        Symbol width;
        if (node.INTEGER() != null) {
            width = IntegerLiterals.integer(node.INTEGER().getSymbol());
        } else if (node.name() != null) {
            width = c.scope().resolve(node.name(), node.name().getText(), false);
        } else {
            width = node.expression() == null ? Value.NOTHING : ExpressionLowering.lower(c, node.expression());
        }
        return checkWidth(node.getStart(), Conversions.integer(node, width, "a width", 0, Integer.MAX_VALUE));
    }

    static int checkWidth(Token at, long width) {
        if (width == 0) {
            throw unsupported(at, "a width of zero");
        }
        if (width > Limits.WIDTH_BITS) {
            throw tooLarge(at, "bits in a value", Limits.WIDTH_BITS);
        }
        return (int) width;
    }

    private static void checkSize(ParserRuleContext at, long words) {
        if (words > Limits.TYPE_WORDS) {
            throw tooLarge(at, "bytes in a type", 8L * Limits.TYPE_WORDS);
        }
    }

    private static Struct tuple(LoweringContext c, KnownTypeContext node) {
        List<Field> fields = new ArrayList<>();
        for (TypeContext member : node.typeArguments().type()) {
            fields.add(new Field(Integer.toString(fields.size()), stored(c, member)));
        }
        return layOut(node, Struct.Kind.TUPLE, "a tuple of " + fields.size(), fields);
    }

    static Struct struct(LoweringContext c, StructDeclarationContext node) {
        if (node.typeParameters() != null) {
            throw unsupported(node, "generic structs and headers");
        }
        Struct.Kind kind =
                switch (node.kind.getText()) {
                    case "header" -> Struct.Kind.HEADER;
                    case "header_union" -> Struct.Kind.UNION;
                    default -> Struct.Kind.STRUCT;
                };
        List<Field> fields = new ArrayList<>();
        Set<String> names = new HashSet<>();
        int varbits = 0;
        for (FieldContext field : node.field()) {
            Type type = stored(c, field.type());
            String name = field.name().getText();
            if (!names.add(name)) {
                throw invalid(field.name(), "the field " + name + " is already declared");
            }
            if (kind == Struct.Kind.HEADER && type instanceof Varbit && ++varbits > 1) {
                throw unsupported(field, "more than one varbit in a header");
            }
            if (kind == Struct.Kind.HEADER && !(type instanceof Varbit) && !isSerializable(type)) {
                throw invalid(field, "this header cannot hold a field of type " + type);
            }
            if (kind == Struct.Kind.UNION && !type.is(Struct.Kind.HEADER)) {
                throw invalid(field, "a header union holds headers, not " + type);
            }
            fields.add(new Field(
                    name, type, 0, Annotations.numbers(c, field.annotation(), "field_list", Limits.FIELD_LIST_INDEX)));
        }
        return layOut(node, kind, node.name().getText(), fields);
    }

    /** Whether the type has a fixed representation in a packet. */
    static boolean isSerializable(Type type) {
        if (type instanceof Struct struct) {
            return struct.kind() == Struct.Kind.STRUCT
                    && struct.fields().stream().allMatch(field -> isSerializable(field.type()));
        }
        return type instanceof Enumeration enumeration ? enumeration.underlying() != null : type.isScalar();
    }

    /** Gives the fields their offsets. */
    static Struct layOut(ParserRuleContext at, Struct.Kind kind, String name, List<Field> fields) {
        List<Field> placed = new ArrayList<>();
        int words = kind == Struct.Kind.HEADER ? 1 : 0;
        int depth = 1;
        for (Field field : fields) {
            placed.add(new Field(field.name(), field.type(), words, field.fieldLists()));
            words += field.type().words();
            depth = Math.max(depth, 1 + field.type().depth());
            checkSize(at, words);
        }
        if (depth > Limits.TYPE_NESTING) {
            throw tooLarge(at, "levels of nesting in a type", Limits.TYPE_NESTING);
        }
        return new Struct(kind, name, placed, Math.max(1, words), depth);
    }

    static Enumeration enumeration(LoweringContext c, EnumDeclarationContext node) {
        Bits underlying = null;
        if (node.type() != null) {
            if (!(resolve(c, node.type()) instanceof Bits bits)) {
                throw invalid(node.type(), "an enum's underlying type must be bit<W> or int<W>");
            }
            underlying = bits;
        }
        Map<String, BigInteger> members = new LinkedHashMap<>();
        // A member's value may name an earlier member.
        LoweringContext inner = c.nested();
        for (EnumMemberContext member : node.enumMember()) {
            BigInteger value = BigInteger.valueOf(members.size());
            if ((underlying == null) != (member.expression() == null)) {
                throw invalid(member, "members have values if, and only if, the enum has an underlying type");
            }
            if (underlying != null) {
                Value given = ExpressionLowering.lower(inner, member.expression());
                value = Conversions.constant(member, Conversions.convert(c.code(), member, given, underlying))
                        .value();
                if (!value.equals(Conversions.constant(member, given).value())) {
                    throw invalid(member, "the value of " + member.name().getText() + " does not fit " + underlying);
                }
            }
            inner.scope().declare(member.name(), new Constant(underlying == null ? Opaque.INT : underlying, value));
            members.put(member.name().getText(), value);
        }
        return new Enumeration(node.name().getText(), underlying, members);
    }
}
