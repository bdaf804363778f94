package io.reachbench.p4.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.p4.runtime.Pipeline;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegistersTest {
    private static final String REGISTERS = "register<bit<8>>(4) p; register<bit<8>>(4) q; register<bit<8>>(4) r;";

    /** In the body, P, Q and R each stand for a write to that register, and A for a field of the packet. */
    private static List<String> warnings(String body) {
        String ingress = "action one() { P Q } action two() { P Q }"
                + " table t { key = { A: exact; } actions = { one; two; } } apply { " + body + " }";
        return Samples.twoBytes(
                        REGISTERS,
                        ingress.replace("P", "p.write(0, 1);")
                                .replace("Q", "q.write(0, 1);")
                                .replace("R", "r.write(0, 1);")
                                .replace("A", "hdr.h.a"))
                .warnings();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "p.read(A, 0); P Q R",
                "if (A == 1) { P Q } else { P R }",
                "if (A == 1) { P Q } if (2 == A) { P Q }",
                "if (A < 9) { P Q } if (!(A < 9)) { P Q }",
                "if (A == 1 || A == 2) { P Q } if (A == 3 && hdr.h.b == 0) { P Q }",
                "bool done = false; if (A == 1) { P Q done = true; } if (!done) { P Q }",
                "if (A == 1) { P Q exit; } P Q",
                "switch (A) { 1: { P Q } default: { P Q } }",
                "A = 1; if (A == 2) { Q } P Q",
                "t.apply(); R"
            })
    void oneOrderGivesNoWarning(String body) {
        assertThat(warnings(body)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            P Q P                                                          | again after q (test.p4:7:
            if (A == 1) { P Q } if (hdr.h.b == 2) { P }                    | again after q
            if (A == 1) { P Q A = 2; } if (A == 2) { P }                   | again after q
            if (A == 1) { P Q } r.read(A, 0); if (A == 2) { P }            | again after q
            h_t h = hdr.h; if (A == 1) { P Q } hdr.h = h; if (A != 0) { P } | again after q
            t.apply(); P                                                   | again after q
            if (A == 1) { P Q } else { Q P }                               | after q (test.p4:7:
            if (A == 1) { P } Q if (A == 2) { P }                          | after q
            if (A == 1) { P Q } else if (A == 2) { Q R } else { R P }      | after r
            """)
    void anotherOrderIsPointedOut(String body, String how) {
        assertThat(warnings(body))
                .singleElement()
                .asString()
                .startsWith("test.p4:7:")
                .contains(": warning: register p is touched " + how);
    }

    @Test
    void aRegisterCannotBeInIngressAndEgress() {
        String source = Samples.program("bit<8> a;", REGISTERS, "apply { p.write(0, 1); }")
                .replace("sm) { apply {} }", "sm) { apply { p.write(0, 2); } }");
        assertThat(Samples.compile(source).warnings())
                .singleElement()
                .asString()
                .startsWith("test.p4:9:")
                .endsWith("register p is touched in egress, and also in ingress at test.p4:7:9");
    }

    @Test
    void theCheckSaysWhenItGivesUp() {
        assertThat(warnings("P ".repeat(5000))).singleElement().asString().contains("too large");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8, 9, 16, 17, 32, 33, 64, 65})
    void aCellKeepsEveryBitAndNoMore(int width) {
        List<String> trace = new ArrayList<>();
        CompiledProgram program = Samples.compile(Samples.program("bit<72> a;", "", """
                register<bit<W>>(3) r;
                apply { bit<W> x; r.read(x, 1); r.write(1, (bit<W>) hdr.h.a); hdr.h.a = (bit<72>) x; }
                """.replace("W", "" + width)));
        BigInteger ones = BigInteger.ONE.shiftLeft(width).subtract(BigInteger.ONE);
        for (Pipeline pipeline : List.of(Samples.boot(program), Samples.boot(program.traced(trace::add)))) {
            assertThat(Samples.send(pipeline, "ff".repeat(9))).containsExactly("00".repeat(9));
            assertThat(Samples.send(pipeline, "ff".repeat(9))).containsExactly("%018x".formatted(ones));
        }
        assertThat(trace)
                .containsExactly("state P.start", "register I.r[1]: 0x0 -> 0x" + ones.toString(16), "state P.start");
        assertThat(program.memory()).containsExactly(new CompiledProgram.Memory("register", "I.r", 3, width));
    }
}
