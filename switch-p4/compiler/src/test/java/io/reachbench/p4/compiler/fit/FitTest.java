package io.reachbench.p4.compiler.fit;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.p4.compiler.Samples;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FitTest {
    private static Bound bound(Target target, String resource, String ingress) {
        String source = Samples.program("bit<8> a; bit<8> b; bit<256> wide; bit<4096> huge;", "", ingress);
        return Samples.compile(source).bounds(target).stream()
                .filter(bound -> bound.resource().equals(resource))
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        1 | r.read(hdr.h.a, 0); s.read(hdr.h.b, 0);
        2 | r.read(hdr.h.a, 0); s.write(0, hdr.h.a);
        2 | r.read(hdr.h.a, 0); if (hdr.h.a == 1) { s.write(0, 1); }
        1 | r.read(hdr.h.a, 0); if (hdr.h.a == 1) { r.write(0, hdr.h.a + 1); }
        1 | r.read(hdr.h.a, 0); hdr.h.a = 0; s.write(0, hdr.h.a);
        1 | if (hdr.h.b == 1) { r.read(hdr.h.a, 0); exit; } s.write(0, hdr.h.a);
        2 | if (hdr.h.b == 1) { r.read(hdr.h.a, 0); } s.write(0, hdr.h.a);
        2 | t.apply(); u.apply();
        2 | if (t.apply().hit) { hdr.h.b = 1; } else { hdr.h.b = 2; } u.apply();
        1 | if (u.apply().hit) { t.apply(); }
        1 | t.apply(); r.write((bit<32>) hdr.h.b, 1);
        3 | r.read(hdr.h.a, 0); t.apply(); u.apply();
        """)
    void onlyATrueDependencyCostsAStage(int stages, String body) {
        String declared = """
            register<bit<8>>(1) r; register<bit<8>>(1) s;
            action set(bit<8> x) { hdr.h.b = x; }
            table t { key = { hdr.h.a: exact; } actions = { set; } }
            table u { key = { hdr.h.b: exact; } actions = { NoAction; } }
            """;
        assertThat(bound(Target.TOFINO1, "stages", declared + "apply {" + body + "}")
                        .atLeast())
                .isEqualTo(stages);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        TOFINO1 | stateful ALUs | 8   | register<bit<256>>(1) r; apply { r.read(hdr.h.wide, 0); }
        TOFINO1 | stateful ALUs | 8   | register<bit<256>>(1) r; apply { bit<256> x; r.read(x, 0); hdr.h.wide = x; }
        TOFINO1 | stateful ALUs | 4   | register<bit<256>>(1) r; apply { r.write(0, hdr.h.wide); }
        TOFINO1 | stateful ALUs | 0   | register<bit<256>>(1) r; apply {}
        TOFINO2 | stateful ALUs | 2   | register<bit<256>>(1) r; apply { r.read(hdr.h.wide, 0); }
        TOFINO1 | stages        | 2   | register<bit<256>>(1) r; apply { r.read(hdr.h.wide, 0); }
        TOFINO1 | SRAM blocks   | 65  | register<bit<8>>(1048577) r; apply { r.write(0, 1); }
        TOFINO1 | SRAM blocks   | 238 | table t { key = { hdr.h.wide: exact; } actions = {} size = 131071; } apply { t.apply(); }
        TOFINO1 | SRAM blocks   | 0   | table t { key = { hdr.h.a: exact; } actions = {} size = 131071; } apply { t.apply(); }
        TOFINO1 | TCAM blocks   | 12  | table t { key = { hdr.h.wide: ternary; } actions = {} size = 513; } apply { t.apply(); }
        TOFINO1 | header bits   | 264 | apply { hdr.h.setValid(); hdr.h.wide = (bit<256>) hdr.h.a + 1; }
        """)
    void eachResourceIsCounted(Target target, String resource, long atLeast, String ingress) {
        assertThat(bound(target, resource, ingress).atLeast()).isEqualTo(atLeast);
    }

    @Test
    void anExceededBoundNamesItsLines() {
        String ingress = "register<bit<4096>>(1) r; apply { r.read(hdr.h.huge, 0); hdr.h.a = 1; }";
        assertThat(bound(Target.TOFINO1, "stateful ALUs", ingress))
                .isEqualTo(new Bound("stateful ALUs", 128, 48, List.of("test.p4:7:1: register I.r: 128")));
        assertThat(bound(Target.TOFINO1, "header bits", ingress).causes())
                .containsExactly("test.p4:3:1: header h_t: 4104");
        assertThat(bound(Target.TOFINO1, "header bits", ingress).exceeded()).isTrue();
        assertThat(bound(Target.TOFINO2, "header bits", ingress).exceeded()).isFalse();
    }
}
