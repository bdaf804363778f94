package io.reachbench.p4.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.reachbench.api.RunFailedException;
import io.reachbench.p4.runtime.Output;
import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.p4.runtime.Program;
import io.reachbench.p4.stf.Stf;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class V1ModelTest {
    private static final Program PROGRAM = Samples.compile(Samples.resource("architecture.p4"));

    @Test
    void sendsWhatBmv2Sends() {
        Stf.Result result = Stf.run(PROGRAM, "architecture.stf", Samples.resource("architecture.stf"));
        assertThat(result.failures()).isEmpty();
        assertThat(result.packetsOut()).isGreaterThan(20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"externs", "clock"})
    void externsPassTheirPacketTestsWithAndWithoutOptimizations(String name) {
        CompiledProgram program = Samples.compile(Samples.resource(name + ".p4"));
        for (Program variant : List.of(program, program.traced(line -> {}))) {
            Stf.Result result = Stf.run(variant, name + ".stf", Samples.resource(name + ".stf"));
            assertThat(result.failures()).isEmpty();
            assertThat(result.packetsOut()).isGreaterThan(10);
        }
    }

    @Test
    void anUnexpectedReportOrABrokenAssertionFailsAPacketTest() {
        String test =
                "packet 0 0a03000000000010\nexpect 1\nexpect_digest 7 10 4\nexpect_log x\nexpect_log y\npacket 0 0a00000000000000";
        assertThat(Stf.run(Samples.compile(Samples.resource("externs.p4")), "t", test)
                        .failures())
                .containsExactly(
                        "t:3: the digest is 7 0xa 0x3, expected 7 0xa 0x4",
                        "t:4: the log message is index 3 of 16, expected x",
                        "t:5: there is no log message, expected y",
                        "t:6: test.p4:80:13: assert failed");
    }

    @Test
    void anEndlessLoopFailsAndTheNextPacketIsUnharmed() {
        Pipeline pipeline = Samples.boot(Samples.twoBytes("", "apply { for (; hdr.h.a != 0; ) {} hdr.h.b = 7; }"));
        assertThatThrownBy(() -> Samples.send(pipeline, "0100"))
                .isInstanceOf(RunFailedException.class)
                .hasMessage("test.p4:7:9: a packet made more than 100000 rounds of loops");
        assertThat(Samples.send(pipeline, "0000")).containsExactly("0007");
    }

    @Test
    void pipelinesOfOneProgramShareNoState() {
        Pipeline first = Samples.boot(PROGRAM);
        String write = "0801" + "0000" + "cafef00d" + "00".repeat(8);
        Samples.send(first, write);
        assertThat(Samples.send(first, write).get(0).substring(16, 24)).isEqualTo("cafef00d");
        assertThat(Samples.send(Samples.boot(PROGRAM), write).get(0).substring(16, 24))
                .isEqualTo("00000000");
        assertThat(first.counter("seen", 1)).isEqualTo(new Pipeline.Count(2, 32));
    }

    @Test
    void allocatesNothingPerPacket() {
        Pipeline pipeline = Samples.boot(PROGRAM);
        pipeline.mirror(1, 2);
        pipeline.multicast(1, List.of(new Pipeline.Replica(1, 0), new Pipeline.Replica(2, 0)));
        byte[] frame = new byte[200];
        frame[1] = 1;
        int[] sent = {0};
        Output output = (port, out, offset, length) -> sent[0]++;
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int packets = 50_000;
        long allocated = 0;
        for (int round = 0; round < 2; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < packets; i++) {
                // Every case but the first few, which subtract wide values.
                frame[0] = (byte) (3 + i % 18);
                pipeline.process(0, frame, frame.length, output);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertThat(sent[0]).isGreaterThan(packets);
        assertThat(allocated).isLessThan(packets);
    }

    @Test
    void endlessResubmissionEnds() {
        Pipeline pipeline = Samples.boot(
                Samples.twoBytes("", "apply { if (hdr.h.a == 1) { resubmit_preserving_field_list(0); } }"));
        assertThat(Samples.send(pipeline, "0100")).isEmpty();
        assertThat(Samples.send(pipeline, "0200")).containsExactly("0200");
    }

    @Test
    void anEndlessParserTimesOut() {
        String source = Samples.program(
                        "bit<8> a;", "", "apply { hdr.h.a = sm.parser_error == error.ParserTimeout ? 1 : 0; }")
                .replace("transition accept; }", "transition spin; } state spin { transition spin; }");
        assertThat(Samples.send(Samples.boot(Samples.compile(source)), "07")).containsExactly("01");
    }

    @Test
    void randomCoversItsBoundsAndNoMore() {
        Pipeline pipeline = Samples.boot(Samples.twoBytes("", "apply { random(hdr.h.a, 3, 5); }"));
        assertThat(IntStream.range(0, 100)
                        .mapToObj(i -> Samples.send(pipeline, "0000").get(0)))
                .containsOnly("0300", "0400", "0500");
    }
}
