package io.reachbench.softswitch;

import io.reachbench.api.ControlPlane;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Address;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.p4.runtime.Input;
import io.reachbench.p4.runtime.Match;
import io.reachbench.p4.runtime.Output;
import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.p4.runtime.Program;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.TableChange;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Passes each datagram through the pipeline as a frame on port 0, and sends the payload of each frame that comes out to the
 * address in its headers. Frames for the {@link RecirculationPort} come back between the datagrams.
 */
public final class DataPlane implements Node, TableTarget {
    private static final int PORT = ControlPlane.HOST_PORT;

    /**
     * @param recirculationRate in bits a second
     * @param registers those that go into the results, as {@link ProgramCounters} takes them
     */
    public record Options(double recirculationRate, List<String> registers) {
        public static final Options DEFAULT = new Options(100e9, List.of());
    }

    private final Program program;
    private final long address;
    private final Environment environment;
    private final Transport transport;
    private final Output output = this::emit;
    private final Arrival arrival = new Arrival();
    private final Counter packets;
    private final Counter dropped;
    private final Counter undeliverable;
    private final RecirculationPort recirculation;
    private final ProgramCounters programCounters;
    private Pipeline pipeline;
    private boolean emitted;
    private boolean recirculates;

    /** The datagram in hand, as a frame. */
    private final class Arrival implements Input {
        long from;
        byte[] datagram = {};
        int length;

        @Override
        public int length() {
            return Frames.HEADER_BYTES + length;
        }

        @Override
        public void copyTo(byte[] buffer, int offset) {
            Frames.writeHeaders(buffer, offset, from, address, length);
            System.arraycopy(datagram, 0, buffer, offset + Frames.HEADER_BYTES, length);
        }
    }

    public DataPlane(Program program, Options options, long address, Environment environment) {
        this.program = program;
        this.address = address;
        this.environment = environment;
        transport = environment.transport();
        pipeline = boot();
        recirculation = new RecirculationPort(options.recirculationRate(), environment);
        programCounters = new ProgramCounters(pipeline, options.registers());
        // The counters outlive a simulated switch, and would keep its registers with them.
        if (!programCounters.read().isEmpty()) {
            environment.counters().include(programCounters::read);
        }
        packets = environment.counters().declare(Metrics.PACKETS);
        dropped = environment.counters().declare(Metrics.DROPPED_BY_PROGRAM);
        undeliverable = environment.counters().declare(Metrics.UNDELIVERABLE_FRAMES);
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        packets.increment();
        if (recirculates) {
            recirculation.beforeArrival(pipeline, output);
        }
        arrival.from = from;
        arrival.datagram = datagram;
        arrival.length = length;
        emitted = false;
        pipeline.process(PORT, arrival, output);
        if (!emitted) {
            dropped.increment();
        }
        if (recirculates) {
            recirculation.runDue(pipeline, output);
        }
    }

    /** Runs a whole frame, and gives {@code frames} what comes out in place of sending it. */
    public void process(byte[] whole, Output frames) {
        pipeline.process(PORT, whole, whole.length, frames);
    }

    @Override
    public long tick() {
        return recirculation.runDue(pipeline, output);
    }

    @Override
    public void apply(TableChange change) {
        if (change instanceof TableChange.Add add) {
            pipeline.table(add.table()).add(matches(add.key()), add.action(), numbers(add.arguments()), 0);
        } else if (change instanceof TableChange.Remove remove) {
            pipeline.table(remove.table()).remove(matches(remove.key()), 0);
        } else if (change instanceof TableChange.SetDefault set) {
            pipeline.table(set.table()).setDefault(set.action(), numbers(set.arguments()));
        } else if (change instanceof TableChange.Mirror mirror) {
            pipeline.mirror(mirror.session(), PORT);
        } else if (change instanceof TableChange.Multicast group) {
            pipeline.multicast(
                    group.group(),
                    IntStream.range(0, group.ports().size())
                            .mapToObj(id -> new Pipeline.Replica(group.ports().get(id), id))
                            .toList());
        } else if (change instanceof TableChange.Clear) {
            pipeline = boot();
            programCounters.continueWith(pipeline);
            recirculation.clear();
        }
        if (recirculation.wakeAll()) {
            transport.wake();
        }
    }

    private Pipeline boot() {
        Pipeline fresh = program.instantiate(environment.random());
        Clock clock = environment.clock();
        long start = clock.nanos();
        fresh.setClock(() -> clock.nanos() - start);
        return fresh;
    }

    private void emit(int port, byte[] out, int offset, int length) {
        emitted = true;
        if (port == ControlPlane.RECIRCULATION_PORT) {
            recirculates = true;
            pipeline.watch(recirculation);
            recirculation.send(out, offset, length);
            return;
        }
        recirculation.hadOtherEffect();
        long to = Frames.destination(out, offset, length);
        int payload = length - Frames.HEADER_BYTES;
        // A packet sent to ourselves could loop forever.
        if (to == Address.NONE || to == address || payload > Transport.MAX_DATAGRAM) {
            undeliverable.increment();
        } else {
            transport.send(to, out, offset + Frames.HEADER_BYTES, payload);
        }
    }

    private static List<Match> matches(List<TableChange.Field> key) {
        return key.stream()
                .<Match>map(field -> field.high().length() == 0
                        ? new Match.Exact(number(field.low()))
                        : new Match.Range(number(field.low()), number(field.high())))
                .toList();
    }

    private static List<BigInteger> numbers(List<Blob> values) {
        return values.stream().map(DataPlane::number).toList();
    }

    private static BigInteger number(Blob value) {
        return new BigInteger(1, value.array());
    }
}
