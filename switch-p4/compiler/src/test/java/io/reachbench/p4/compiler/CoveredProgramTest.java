package io.reachbench.p4.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.p4.compiler.ir.Branch;
import io.reachbench.p4.runtime.Pipeline;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CoveredProgramTest {
    private static final String INGRESS = """
            action one() { hdr.h.b = 1; }
            table t { key = { hdr.h.a: exact; } actions = { one; NoAction; } const entries = { 1: one(); } }
            apply { t.apply();
                if (hdr.h.a == 2) { hdr.h.b = 2; }
                switch (hdr.h.a) { 3: 4: { hdr.h.b = 4; } default: {} }
                hdr.h.b = hdr.h.a > 4 ? (hdr.h.a < 6 ? 8w5 : 8w6) : hdr.h.b;
                if (1 == 2) { if (hdr.h.a == 7) { hdr.h.b = 7; } }
            }""";

    @Test
    void namesTheBranchesThatNoPacketTook() {
        CoveredProgram program = Samples.twoBytes("", INGRESS).covered();

        Samples.send(Samples.boot(program), "0300");

        assertThat(unreached(program))
                .containsExactly(
                        "test.p4:8:49: action I.one of table I.t",
                        "test.p4:10:5: if with a true condition",
                        "test.p4:11:27: case of a switch",
                        "test.p4:11:47: case of a switch",
                        "test.p4:12:15: ?: with a true condition",
                        "test.p4:12:30: ?: with a false condition",
                        "test.p4:12:30: ?: with a true condition");
    }

    @Test
    void addsUpItsPipelinesAndAnswersAsTheOrdinaryProgram() {
        CompiledProgram ordinary = Samples.twoBytes("", INGRESS);
        CoveredProgram program = ordinary.covered();

        for (int a = 0; a <= 6; a++) {
            String packet = "0" + a + "ff";
            assertThat(unreached(program)).isNotEmpty();
            assertThat(Samples.send(Samples.boot(program), packet))
                    .isEqualTo(Samples.send(Samples.boot(ordinary), packet));
        }

        assertThat(unreached(program)).isEmpty();
    }

    @Test
    void takesTheCopiesOfAControlForOne() {
        CoveredProgram program = Samples.twoBytes(
                        "control Half(inout bit<8> x) { apply { if (x > 1) { x = x >> 1; } } }",
                        "Half() first; Half() second; apply { first.apply(hdr.h.a); second.apply(hdr.h.b); }")
                .covered();

        Samples.send(Samples.boot(program), "0400");

        assertThat(program.branches()).hasSize(2).isEqualTo(program.reached());
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 16, 32, 64, 200})
    void keepsItsRegistersAsTheOrdinaryProgramDoes(int width) {
        CompiledProgram ordinary = Samples.compile(
                Samples.program("bit<16> index; bit<%d> value;".formatted(width), "", """
                register<bit<%1$d>>(300) cells;
                apply { bit<%1$d> old = 0; cells.read(old, (bit<32>) hdr.h.index);
                    cells.write((bit<32>) hdr.h.index, old + hdr.h.value); hdr.h.value = old; }""".formatted(width)));
        Pipeline expected = Samples.boot(ordinary);
        Pipeline actual = Samples.boot(ordinary.covered());
        Random random = new Random(width);

        for (int i = 0; i < 2000; i++) {
            byte[] value = new byte[width / 8];
            random.nextBytes(value);
            String packet =
                    "%04x".formatted(random.nextInt(310)) + HexFormat.of().formatHex(value);
            assertThat(Samples.send(actual, packet)).isEqualTo(Samples.send(expected, packet));
        }
    }

    private static List<String> unreached(CoveredProgram program) {
        return program.branches().stream()
                .filter(branch -> !program.reached().contains(branch))
                .sorted()
                .map(Branch::toString)
                .toList();
    }
}
