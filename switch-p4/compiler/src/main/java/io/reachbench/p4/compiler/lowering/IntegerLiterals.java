package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.tooLarge;

import io.reachbench.p4.compiler.syntax.Limits;
import io.reachbench.p4.compiler.types.Type.Bits;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Value.Constant;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads integer literals such as {@code 10}, {@code 0xff_ff} and {@code 8s0b101}. */
final class IntegerLiterals {
    private static final Pattern INTEGER = Pattern.compile("(?:(\\d{1,9})([ws]))?(?:0([xXdDoObB]))?([0-9a-fA-F_]+)");

    private IntegerLiterals() {}

    static Constant integer(Token token) {
        if (token.getText().length() > Limits.WIDTH_BITS) {
            throw tooLarge(token, "digits in a number", Limits.WIDTH_BITS);
        }
        Matcher parts = INTEGER.matcher(token.getText());
        BigInteger value = parts.matches() ? digits(parts.group(3), parts.group(4)) : null;
        if (value == null) {
            throw invalid(token, "malformed number " + token.getText());
        }
        if (parts.group(1) == null) {
            return new Constant(Opaque.INT, value);
        }
        int width = TypeResolver.checkWidth(token, Integer.parseInt(parts.group(1)));
        return Conversions.wrapped(new Bits(width, parts.group(2).equals("s")), value);
    }

    private static @Nullable BigInteger digits(@Nullable String base, String digits) {
        int radix =
                switch (base == null ? "d" : base) {
                    case "x", "X" -> 16;
                    case "o", "O" -> 8;
                    case "b", "B" -> 2;
                    default -> 10;
                };
        try {
            return new BigInteger(digits.replace("_", ""), radix);
        } catch (NumberFormatException e) {
            return null;
        }
    }
}
