package io.reachbench.p4.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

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

    private static List<String> unreached(CoveredProgram program) {
        return program.branches().stream()
                .filter(branch -> !program.reached().contains(branch))
                .sorted()
                .map(Branch::toString)
                .toList();
    }
}
