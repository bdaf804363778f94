package io.reachbench.p4.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.reachbench.p4.compiler.syntax.P4Exception;
import io.reachbench.p4.compiler.syntax.SourceOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalTest {
    private static P4Exception refusal(String top, String ingress) {
        return catchThrowableOfType(P4Exception.class, () -> Samples.twoBytes(top, ingress));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            | apply { hdr.h.a = 16w1; }                | 7:19: expected bit<8>, found bit<16>
            | apply { hdr.h.c = 1; }                   | 7:15: h_t has no field c
            | apply { hdr.h.a = 1 }                    | 7:21: syntax error: unexpected '}'
            | apply { if (hdr.h.a) {} }                | 7:13: expected bool, found bit<8>
            | apply { hdr.h.a[8:1] = 1; }              | 7:17: the slice's high bit must be from 0 to 7, not 8
            | apply { hdr.h.a = 0x; }                  | 7:19: malformed number 0x
            | action f(in bit<8> x) { x = 1; } apply {} | 7:25: cannot assign to x
            | action f() { f(); } apply {}             | 7:14: f is not declared
            | action f(out bit<8> x) {} apply { f(1); } | 7:37: the argument for x must be something that can be assigned to
            | @name("t") table u { actions = {} } table t { actions = {} } apply {} | 7:37: the control plane would see two objects named I.t
                                                       | apply { break; }                         | 7:9: break can be used only in a loop
                                                       | apply { log_msg("{} {}", { hdr.h.a }); } | 7:9: the message has 2 of {}, but there are 1 values
                                                       | table t { key = { hdr.h.a: selector; } actions = {} } apply {} | 7:19: a selector key needs
            type bit<8> T;                             | apply { T x = hdr.h.a; }                 | 7:15: expected T, found bit<8>
            control Unused() { apply { x = 1; } }      | apply {} | 2:28: x is not declared
            bit<8> f(in bool b) { if (b) { return 1; } } | apply {} | 2:8: f does not return a value on every path
            "#include <absent.p4>"                     | apply {} | 2:2: cannot find the included file absent.p4
            "#ifdef X"                                 | apply {} | 2:2: this conditional has no #endif
            /* open                                    | apply {} | 2:1: this comment never ends
            """)
    void anInvalidProgramIsToldWhereAndWhy(String top, String ingress, String message) {
        P4Exception refusal = refusal(top == null ? "" : top, ingress);
        assertThat(refusal).hasMessageStartingWith("test.p4:" + message);
        assertThat(refusal.unsupported()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            | apply { hdr.h.a = hdr.h.a % 3; }           | division at run time
            | apply { hdr.h.a = true ? 1 : true ? 2 : 3; } | a chain of ?:
            | register<h_t>(1) r; apply {}               | a register of h_t
            | register<bit<64>>(0xffffffff) r; apply {}  | more than 1073741824 bytes of registers
            | table t { key = { hdr.h.a: exact; } actions = {} size = 2000000000; } apply {} | more than 1073741824 bytes of registers
            | apply { bit<100000> x; }                   | more than 16384 bits
            | apply { h_t[1000000] x; }                  | more than 524288 bytes in a type
            T id<T>(in T x) { return x; }      | apply {} | generic functions
            "#include <psa.p4>"                | apply {} | the architecture of psa.p4
            """)
    void whatIsOutsideTheSubsetIsRefusedByName(String top, String ingress, String construct) {
        assertUnsupported(refusal(top == null ? "" : top, ingress), construct);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", "~", "1 + ", "{", "(bit<8>) ", "true ? 1 : "})
    void deepExpressionsAreRefused(String level) {
        assertUnsupported(
                refusal("", "apply { hdr.h.a = " + level.repeat(50_000) + "1; }"), "more than 300 levels of nesting");
    }

    @Test
    void exponentialGrowthIsRefused() {
        StringBuilder macros = new StringBuilder("#define M0 ;\n");
        StringBuilder actions = new StringBuilder("action a0() {}");
        for (int i = 1; i <= 40; i++) {
            macros.append("#define M%d M%d M%<d\n".formatted(i, i - 1));
            actions.append("action a%d() { a%d(); a%<d(); }".formatted(i, i - 1));
        }
        assertUnsupported(refusal(macros.toString(), "apply { M40 }"), "more than 1000000 tokens");
        assertUnsupported(refusal(actions.toString(), "apply {}"), "more than 200000 operations");
    }

    @Test
    void endlessIncludesAndHugeFilesAreRefused() {
        String self = "#include <self.p4>";
        assertUnsupported(
                catchThrowableOfType(
                        P4Exception.class,
                        () -> P4Compiler.compile(
                                "test.p4", self, new SourceOptions(Map.of(), List.of(), name -> Optional.of(self)))),
                "more than 32 levels of #include");
        assertUnsupported(refusal(" ".repeat(1 << 20), "apply {}"), "more than 1048576 bytes in a file");
    }

    @Test
    void aHashInTheDeparserIsRefused() {
        String source = Samples.program("bit<8> a;", "", "apply {}")
                .replace("p.emit(hdr);", "p.emit(hdr); bit<8> x; hash(x, HashAlgorithm.crc16, 8w0, { hdr.h.a }, 8w9);");
        assertUnsupported(
                catchThrowableOfType(P4Exception.class, () -> Samples.compile(source)),
                "the extern hash in a deparser");
    }

    @Test
    void aMissingFileIsNamed(@TempDir Path directory) {
        Path absent = directory.resolve("absent.p4");
        assertThatThrownBy(() -> P4Compiler.compile(absent, SourceOptions.NONE))
                .isInstanceOf(P4Exception.class)
                .hasMessage(absent + ": no such file");
    }

    private static void assertUnsupported(P4Exception refusal, String construct) {
        assertThat(refusal).hasMessageContaining(": unsupported: " + construct);
        assertThat(refusal.unsupported()).isTrue();
    }
}
