package io.reachbench.bindings.rack;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.net.Address;
import io.reachbench.net.Node;
import io.reachbench.net.sim.Network;
import io.reachbench.net.sim.Simulation;
import io.reachbench.p4.compiler.P4Compiler;
import io.reachbench.p4.compiler.syntax.SourceOptions;
import io.reachbench.p4.runtime.Program;
import io.reachbench.protocol.control.TableChange;
import io.reachbench.softswitch.DataPlane;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The switch's recirculation port, with a program that parks a frame until a register says to let it go. */
class RecirculationTest {
    private static final long CLIENT = Address.LOOPBACK + 1;
    private static final long SWITCH = Address.LOOPBACK + 2;
    private static final int HOLD = 1;
    private static final int RELEASE = 2;
    private static final int COUNT_ROUNDS = 3;

    /** With its headers and gaps, a frame of this payload takes 1,000 ns at 8 Gbit/s. */
    private static final int PAYLOAD = 934;

    private static final Program PROGRAM =
            P4Compiler.compile("hold.p4", """
            #include "parser.p4"
            #include "partition.p4"
            control Hold(inout headers_t hdr, inout pass_t pass, inout standard_metadata_t standard) {
                register<bit<8>>(256) released;
                counter(1, CounterType.packets) rounds;
                SendTo() send_to;
                apply {
                    bit<8> go;
                    released.read(go, (bit<32>) hdr.kv.op);
                    standard.egress_spec = 68;
                    if (hdr.kv.format == 2) {
                        released.write((bit<32>) hdr.kv.op, 1);
                        mark_to_drop(standard);
                    } else if (go == 1) {
                        send_to.apply(hdr, hdr.ipv4.src, hdr.udp.src);
                        standard.egress_spec = 0;
                    } else if (hdr.kv.format == 3 && standard.ingress_port == 68) {
                        rounds.count(0);
                    }
                }
            }
            control Nothing(inout headers_t hdr, inout pass_t pass, inout standard_metadata_t standard) { apply {} }
            V1Switch(Parse(), VerifyChecksums(), Hold(), Nothing(), UpdateChecksums(), Deparse()) main;
            """, new SourceOptions(Map.of(), List.of(), ProgramLibrary.BUNDLED::source));

    private final Simulation simulation = new Simulation(1, new Network() {
        @Override
        public long delay(long from, long to, int length, long now, RandomGenerator random) {
            return 0;
        }
    });
    private final Simulation.Socket socket = simulation.bind(SWITCH);
    private final DataPlane dataPlane =
            new DataPlane(PROGRAM, new DataPlane.Options(8e9, List.of("released[7]")), SWITCH, socket.environment());
    private final List<Long> arrivals = new ArrayList<>();

    RecirculationTest() {
        socket.serve(dataPlane);
        simulation.bind(CLIENT).serve(new Node() {
            @Override
            public void receive(long from, byte[] datagram, int length) {
                arrivals.add(simulation.nanos());
            }

            @Override
            public long tick() {
                return NEVER;
            }
        });
    }

    @Test
    void idleFramesCostNothingAndKeepTheirPlaceInTheRound() {
        IntStream.range(0, 10).forEach(key -> send(HOLD, key));
        simulation.runFor(1_000_000_000);
        assertThat(counter("recirculations")).isEqualTo(10);

        // It was the eighth, so it passed at 8 us, and has passed every 10 us since.
        send(RELEASE, 7);
        simulation.runFor(1_000_000);

        assertThat(arrivals).containsExactly(1_000_008_000L);
        assertThat(counter("recirculations")).isEqualTo(11);
        assertThat(counter("p4.register.Hold.released[7]")).isOne();
    }

    @Test
    void aFrameWithAnEffectPassesOnceInEachRoundOfAllFrames() {
        IntStream.range(0, 3).forEach(key -> send(HOLD, key));
        send(COUNT_ROUNDS, 9);
        simulation.runFor(4_000_000);

        assertThat(counter("p4.counter.Hold.rounds.packets")).isEqualTo(1000);
    }

    @Test
    void clearingTheSwitchDropsItsFramesAndKeepsItsCounts() {
        send(COUNT_ROUNDS, 9);
        simulation.runFor(5000);
        dataPlane.apply(new TableChange.Clear());
        send(RELEASE, 9);
        simulation.runFor(5000);

        assertThat(arrivals).isEmpty();
        assertThat(counter("p4.counter.Hold.rounds.packets")).isEqualTo(5);
    }

    @Test
    void withoutALimitAFrameThatIsNeverIdleStillLetsTimePass() {
        Simulation.Socket unlimited = simulation.bind(SWITCH + 1);
        DataPlane other = new DataPlane(
                PROGRAM,
                new DataPlane.Options(Double.POSITIVE_INFINITY, List.of()),
                SWITCH + 1,
                unlimited.environment());
        unlimited.serve(other);
        IntStream.range(0, 3)
                .forEach(arrival -> other.receive(
                        CLIENT,
                        Arrays.copyOf(
                                new byte[] {(byte) (arrival == 0 ? COUNT_ROUNDS : RELEASE), (byte) arrival}, PAYLOAD),
                        PAYLOAD));
        simulation.runFor(5000);

        // One pass before each later arrival, and then one every 500 ns.
        assertThat(unlimited.environment().counters().read()).containsEntry("p4.counter.Hold.rounds.packets", 2L + 10);
    }

    @Test
    void aFullPortDropsFrames() {
        IntStream.range(0, 65_540).forEach(unused -> send(HOLD, 0, 72));
        simulation.runFor(1);

        assertThat(counter("recirculationDrops")).isEqualTo(4);
    }

    private void send(int kind, int key) {
        send(kind, key, PAYLOAD);
    }

    private void send(int kind, int key, int length) {
        dataPlane.receive(CLIENT, Arrays.copyOf(new byte[] {(byte) kind, (byte) key}, length), length);
        socket.tick();
    }

    private long counter(String name) {
        return socket.environment().counters().read().get(name);
    }
}
