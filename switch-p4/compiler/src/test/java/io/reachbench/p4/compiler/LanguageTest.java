package io.reachbench.p4.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.p4.runtime.Pipeline;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LanguageTest {
    private static String run(String top, String ingress, String packet) {
        return Samples.send(Samples.boot(Samples.twoBytes(top, ingress)), packet)
                .get(0);
    }

    @Test
    void overlappingArgumentsAreCopiedInAndOut() {
        String control = "control Both(inout h_t x, in h_t y) { apply { x.a = 9; x.b = y.a; } }";
        String source = Samples.program("bit<8> a; bit<8> b;", "", "apply { Both.apply(hdr.h, hdr.h); }")
                .replace("parser P", control + " parser P");
        assertThat(Samples.send(Samples.boot(Samples.compile(source)), "0102")).containsExactly("0901");
    }

    @Test
    void exitStillCopiesOut() {
        assertThat(run("", "action f(inout bit<4> x) { x = 7; exit; } apply { f(hdr.h.a[7:4]); hdr.h.b = 0; }", "0102"))
                .isEqualTo("7102");
    }

    @Test
    void operandsAreEvaluatedFromLeftToRight() {
        String bump = "bit<8> bump(inout bit<8> x) { x = x + 1; return x; }";
        assertThat(run(bump, "apply { hdr.h.b = hdr.h.a + bump(hdr.h.a); }", "0100"))
                .isEqualTo("0203");
        assertThat(run(bump, "apply { if (hdr.h.b == 1 && bump(hdr.h.a) == 0) {} }", "0100"))
                .isEqualTo("0100");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
    0309 # for (bit<8> i = 1, bit<8> j = 0; i <= hdr.h.a; i += 1, j += 1) { hdr.h.b += i + j; }
    0304 # for (bit<8> i in 1 .. 9) { if (i == 2) { continue; } if (i > hdr.h.a) { break; } hdr.h.b += i; }
    0302 # for (bit<8> i in 254 .. 255) { hdr.h.b += 1; }
    0300 # for (bit<8> i in hdr.h.a .. 2) { hdr.h.b += 1; }
    030a # for (bit<8> i in { hdr.h.a, 7 }) { hdr.h.b += i; }
    0309 # for (bit<8> i in 1 .. 3) { for (bit<8> j in 1 .. 9) { if (j > 3) { break; } hdr.h.b += 1; } }
    0cff # hdr.h.a <<= 3; hdr.h.a >>= 1; hdr.h.b -= 2; hdr.h.b |+|= 9;
    0130 # hdr.h.b[4 +: 4] |= hdr.h.a[3:0]; hdr.h.a *= 3; hdr.h.a %= 4; hdr.h.a /= 1;
    0305 # bit<8> break = 5; hdr.h.b ^= break;
    """)
    void loopsAndCompoundAssignments(String expected, String body) {
        assertThat(run("", "apply { " + body + " }", "0300")).isEqualTo(expected);
    }

    @Test
    void aListMayReadItsTarget() {
        assertThat(run("", "apply { hdr.h = { b = hdr.h.a, a = hdr.h.b }; }", "0102"))
                .isEqualTo("0201");
    }

    @Test
    void anActionSeesOnlyNamesDeclaredBeforeIt() {
        assertThat(run(
                        "const bit<8> x = 5;",
                        "action f() { hdr.h.a = x; } bit<8> x = 6; apply { f(); hdr.h.b = x; }",
                        "0000"))
                .isEqualTo("0506");
    }

    @Test
    void eachInstanceOfAControlHasItsOwnRegisters() {
        String counting =
                "control Count(out bit<8> n) { register<bit<8>>(1) r; apply { r.read(n, 0); n = n + 1; r.write(0, n); } }";
        assertThat(run(
                        counting,
                        "Count() one; Count() two; apply { one.apply(hdr.h.a); one.apply(hdr.h.a); two.apply(hdr.h.b); }",
                        "0000"))
                .isEqualTo("0201");
    }

    @Test
    void jumpsCrossTheMethodsThatLongCodeIsSplitInto() {
        String step = "if (hdr.h.a == hdr.h.b) { return; } hdr.h.a = hdr.h.a + 1; ";
        Pipeline pipeline = Samples.boot(
                Samples.twoBytes("", "action climb() { " + step.repeat(2500) + "} apply { climb(); hdr.h.b = 0xee; }"));
        assertThat(Samples.send(pipeline, "00c8")).containsExactly("c8ee");
    }

    /** One program per width, so that each operator meets word boundaries. The model shares no code with the compiler. */
    @ParameterizedTest
    @ValueSource(ints = {1, 7, 32, 63, 64, 65, 128, 191})
    void operatorsAgreeWithArithmetic(int width) {
        checkOperators(width, false);
        if (width > 1) {
            checkOperators(width, true);
        }
    }

    private static void checkOperators(int width, boolean signed) {
        BigInteger modulus = BigInteger.ONE.shiftLeft(width);
        BigInteger min = signed ? modulus.shiftRight(1).negate() : BigInteger.ZERO;
        BigInteger max = min.add(modulus).subtract(BigInteger.ONE);
        int half = width / 2;
        Map<String, BinaryOperator<BigInteger>> model = new LinkedHashMap<>();
        model.put("a + b", BigInteger::add);
        model.put("a - b", BigInteger::subtract);
        model.put("a * b", BigInteger::multiply);
        model.put("a |+| b", (a, b) -> a.add(b).min(max).max(min));
        model.put("a |-| b", (a, b) -> a.subtract(b).min(max).max(min));
        model.put("~a & b | a ^ -b", (a, b) -> a.not().and(b).or(a.xor(b.negate())));
        model.put("a < b ? a : b", BigInteger::min);
        model.put("a >= b ? a : b", BigInteger::max);
        model.put("a == b ? (T) 1 : 0", (a, b) -> a.equals(b) ? BigInteger.ONE : BigInteger.ZERO);
        model.put("a << (bit<8>) (U) b", (a, b) -> a.shiftLeft(b.mod(modulus).intValue() & 0xff));
        model.put("a >> (bit<8>) (U) b", (a, b) -> a.shiftRight(b.mod(modulus).intValue() & 0xff));
        model.put("a << " + half, (a, b) -> a.shiftLeft(half));
        model.put("a >> " + half, (a, b) -> a.shiftRight(half));
        model.put(
                "(T) (a ++ b)[" + (width - 1 + half) + ":" + half + "]",
                (a, b) -> a.shiftLeft(width).or(b.mod(modulus)).shiftRight(half));
        model.put("(T) ((" + (signed ? "int" : "bit") + "<300>) a >> 3)", (a, b) -> a.shiftRight(3));
        model.put(
                "splice(a, b)", (a, b) -> a.shiftRight(half).shiftLeft(half).or(b.mod(BigInteger.ONE.shiftLeft(half))));

        String top =
                "typedef %s<%d> T; typedef bit<%2$d> U; T splice(in T a, in T b) { T r = b; r[%d:%d] = a[%3$d:%4$d]; return r; }"
                        .formatted(signed ? "int" : "bit", width, width - 1, half);
        StringBuilder body = new StringBuilder("apply { T a = (T) (U) hdr.h.a; T b = (T) (U) hdr.h.b; ");
        List<String> expressions = List.copyOf(model.keySet());
        for (int i = 0; i < expressions.size(); i++) {
            body.append("if (hdr.h.op == %d) { hdr.h.a = (bit<192>) (U) (%s); } ".formatted(i, expressions.get(i)));
        }
        Pipeline pipeline =
                Samples.boot(Samples.compile(Samples.program("bit<8> op; bit<192> a; bit<192> b;", top, body + "}")));

        Random random = new Random(width);
        List<BigInteger> values = new ArrayList<>(List.of(min, max, BigInteger.ZERO, BigInteger.ONE));
        for (int bits : new int[] {width, width, width, half, Math.min(6, half)}) {
            values.add(new BigInteger(bits, random).add(min));
        }
        values.add(BigInteger.valueOf(64).min(max));
        for (int op = 0; op < expressions.size(); op++) {
            for (BigInteger a : values) {
                for (BigInteger b : values) {
                    String out = Samples.send(pipeline, "%02x%048x%048x".formatted(op, a.mod(modulus), b.mod(modulus)))
                            .get(0);
                    assertThat(new BigInteger(out.substring(2, 50), 16))
                            .as("%s for a = %s and b = %s, signed: %s", expressions.get(op), a, b, signed)
                            .isEqualTo(
                                    model.get(expressions.get(op)).apply(a, b).mod(modulus));
                }
            }
        }
    }
}
