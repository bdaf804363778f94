package io.reachbench.harness.jmh;

import io.reachbench.p4.compiler.P4Compiler;
import io.reachbench.p4.compiler.syntax.SourceOptions;
import io.reachbench.p4.runtime.Arithmetic;
import io.reachbench.p4.runtime.Match;
import io.reachbench.p4.runtime.Output;
import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.protocol.BigEndian;
import java.math.BigInteger;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * One lookup of an IPv4 address, with its action. Prefixes are random, and as in a routing table 60% are /24 and the
 * rest /16 to /23. Each address lies in a random one. A packet carries many, so that its own cost hardly counts.
 */
@State(Scope.Thread)
public class TableBenchmark extends TimedBenchmark {
    private static final int LOOKUPS = 64;
    private static final int FRAMES = 1 << 14;
    private static final String PROGRAM = """
        #include <v1model.p4>
        header h_t { bit<32> hits; %s }
        struct headers_t { h_t h; }
        struct meta_t { bit<32> address; bit<32> hits; }
        parser P(packet_in p, out headers_t hdr, inout meta_t m, inout standard_metadata_t sm) {
            state start { p.extract(hdr.h); transition accept; }
        }
        control I(inout headers_t hdr, inout meta_t m, inout standard_metadata_t sm) {
            action count(bit<32> one) { m.hits += one; }
            table routes { key = { m.address: %s; } actions = { count; } size = 100000; }
            apply { %s hdr.h.hits = m.hits; }
        }
        control E(inout headers_t hdr, inout meta_t m, inout standard_metadata_t sm) { apply {} }
        control C(inout headers_t hdr, inout meta_t m) { apply {} }
        control D(packet_out p, in headers_t hdr) { apply { p.emit(hdr); } }
        V1Switch(P(), C(), I(), E(), C(), D()) main;
        """;

    @Param({"lpm", "ternary"})
    public String kind;

    @Param({"100", "100000"})
    public int entries;

    private final byte[][] frames = new byte[FRAMES][Integer.BYTES * (1 + LOOKUPS)];
    private long packets;
    private long hits;
    private final Output output = (port, buffer, offset, length) -> hits += BigEndian.getInt(buffer, offset);
    private Pipeline pipeline;

    @Setup
    public void fillTheTable() {
        String source =
                PROGRAM.formatted(repeat("bit<32> a%d;"), kind, repeat("m.address = hdr.h.a%d; routes.apply();"));
        SplittableRandom random = new SplittableRandom(1);
        pipeline = P4Compiler.compile("routes.p4", source, SourceOptions.NONE).instantiate(random);
        Set<Match.Lpm> distinct = new LinkedHashSet<>();
        while (distinct.size() < entries) {
            int length = random.nextInt(10) < 6 ? 24 : random.nextInt(16, 24);
            distinct.add(new Match.Lpm(BigInteger.valueOf(random.nextLong(1L << length) << (32 - length)), length));
        }
        List<Match.Lpm> prefixes = List.copyOf(distinct);
        for (Match.Lpm prefix : prefixes) {
            BigInteger mask = Arithmetic.ones(prefix.prefixLength()).shiftLeft(32 - prefix.prefixLength());
            Match match = kind.equals("lpm") ? prefix : new Match.Ternary(prefix.value(), mask);
            pipeline.table("routes").add(List.of(match), "count", List.of(BigInteger.ONE), -prefix.prefixLength());
        }
        for (byte[] frame : frames) {
            for (int i = 1; i <= LOOKUPS; i++) {
                Match.Lpm prefix = prefixes.get(random.nextInt(entries));
                BigEndian.putInt(
                        frame,
                        Integer.BYTES * i,
                        prefix.value().intValue() | (random.nextInt() >>> prefix.prefixLength()));
            }
        }
    }

    @Benchmark
    @OperationsPerInvocation(LOOKUPS)
    public void lookup() {
        byte[] frame = frames[(int) (packets++ % FRAMES)];
        pipeline.process(0, frame, frame.length, output);
    }

    @TearDown
    public void checkThatEveryLookupHit() {
        if (hits != packets * LOOKUPS) {
            throw new IllegalStateException(hits + " of " + packets * LOOKUPS + " lookups hit");
        }
    }

    private static String repeat(String format) {
        return IntStream.range(0, LOOKUPS).mapToObj(format::formatted).collect(Collectors.joining(" "));
    }
}
