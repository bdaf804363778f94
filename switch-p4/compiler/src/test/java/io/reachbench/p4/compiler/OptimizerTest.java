package io.reachbench.p4.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.p4.runtime.Program;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/** A traced program is compiled without optimizations, and so is the reference. */
class OptimizerTest {
    private static final int PACKETS = 60;

    @Property(seed = "1", tries = 30, shrinking = ShrinkingMode.OFF)
    void randomProgramsSendTheSamePacketsWithAndWithoutOptimizations(@ForAll long seed) {
        compare(seed);
    }

    @Tag("slow")
    @Property(seed = "2", tries = 300, shrinking = ShrinkingMode.OFF)
    void soDoManyMore(@ForAll long seed) {
        compare(seed);
    }

    static void compare(long seed) {
        String source = new RandomProgram(seed).source();
        CompiledProgram program = Samples.compile(source);
        List<String> expected = run(program.traced(line -> {}), seed);
        // A few programs drop everything.
        Assume.that(!expected.isEmpty());
        assertThat(run(program, seed)).as(source).isEqualTo(expected);
        assertThat(run(program.covered(), seed)).as(source).isEqualTo(expected);
    }

    private static List<String> run(Program program, long seed) {
        Random random = new Random(seed);
        Pipeline pipeline = Samples.boot(program);
        pipeline.mirror(1, 2);
        pipeline.multicast(1, List.of(new Pipeline.Replica(4, 0), new Pipeline.Replica(5, 1)));
        List<String> sent = new ArrayList<>();
        for (int i = 0; i < PACKETS; i++) {
            byte[] frame = new byte[1 + random.nextInt(random.nextBoolean() ? 100 : 500)];
            random.nextBytes(frame);
            pipeline.process(
                    0,
                    frame,
                    frame.length,
                    (port, out, offset, length) ->
                            sent.add(port + ":" + HexFormat.of().formatHex(out, offset, offset + length)));
        }

        return sent;
    }
}
