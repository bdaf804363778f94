package io.reachbench.harness.jmh;

import io.reachbench.api.Bytes;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RecordShape;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Building and reading the packet of a 128-byte put. */
@State(Scope.Thread)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class CodecBenchmark extends TimedBenchmark {
    private final Bytes key = Bytes.of("user6284781860667377211");
    private final byte[] value = new byte[128];
    private final Packet built = new Packet();
    private final Packet parsed = new Packet();
    private final Bytes parsedKey = new Bytes();
    private final Bytes parsedValue = new Bytes();
    private long id;
    private int length;

    @Setup
    public void buildOne() {
        length = encode();
    }

    /** Includes the key's digest. */
    @Benchmark
    public int encode() {
        long high = KeyDigest.high(key.array(), key.length());
        return built.start(Op.PUT, value.length)
                .epoch(1)
                .id(++id)
                .digest(high, KeyDigest.low(key.array(), key.length()))
                .token(high)
                .shape(RecordShape.BARE)
                .inline(value, 0, value.length)
                .key(key)
                .length();
    }

    @Benchmark
    public long decode() {
        if (!parsed.parse(built.array(), length)) {
            throw new IllegalStateException("the packet is malformed");
        }
        parsed.copyKey(parsedKey);
        parsedValue.set(parsed.array(), Packet.HEADER_BYTES, parsed.valueLength());
        return parsed.id() + parsed.version();
    }
}
