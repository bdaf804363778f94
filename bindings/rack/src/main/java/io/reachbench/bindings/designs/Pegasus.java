package io.reachbench.bindings.designs;

import io.reachbench.api.Bytes;
import io.reachbench.api.ControlPlane;
import io.reachbench.api.Design;
import io.reachbench.api.Settings;
import io.reachbench.controller.Controller;
import io.reachbench.harness.verify.Values;
import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;

/** The directory of replicated keys: {@code pegasus.p4}, which describes the header. */
public final class Pegasus implements Design {
    private static final int DRAIN = ControlPlane.FIRST_OP;
    private static final int CLIENT_AND_COPY = 1;

    // The fields of design_h, and its flags.
    private static final int HEADER_BYTES = 16;
    private static final int VERSION = 0;
    private static final int SERVER = 8;
    private static final int FLAGS = 10;
    private static final int HOME = 0x80;
    private static final int AGAIN = 0x40;

    private record Drainer(ControlPlane rack) implements Controller {
        @Override
        public void drain(int slot, Runnable done) {
            drain(slot, 0, done);
        }

        /** A write that was under way may complete elsewhere meanwhile. No new one does, so this ends. */
        private void drain(int slot, long versionAtHome, Runnable done) {
            byte[] header = ByteBuffer.allocate(HEADER_BYTES)
                    .putLong(VERSION, versionAtHome)
                    .array();
            rack.ask(DRAIN, slot, header, entry -> {
                if ((entry.get(FLAGS) & HOME) != 0) {
                    done.run();
                } else {
                    rack.bringHome(slot, entry.getShort(SERVER), () -> drain(slot, entry.getLong(VERSION), done));
                }
            });
        }
    }

    @Override
    public String name() {
        return "pegasus";
    }

    @Override
    public String summary() {
        return "A P4 switch that spreads the reads and writes of hot keys over all servers.";
    }

    @Override
    public Values values() {
        return Values.ON_SERVERS;
    }

    /** The paper needs about n log n keys for n servers, and this is enough for 64. */
    @Override
    public int slots() {
        return 256;
    }

    @Override
    public int headerBytes() {
        return HEADER_BYTES;
    }

    @Override
    public Controller controller(Settings settings, ControlPlane rack) {
        List<InetSocketAddress> servers = rack.servers();
        for (int number = 0; number < servers.size(); number++) {
            InetSocketAddress server = servers.get(number);
            long ip = new BigInteger(1, server.getAddress().getAddress()).longValue();
            rack.add("servers", new long[] {number}, "to_replica", ip, server.getPort());
        }
        rack.setDefault("rack", "has_servers", servers.size());
        rack.multicast(CLIENT_AND_COPY, ControlPlane.HOST_PORT, ControlPlane.HOST_PORT);
        return new Drainer(rack);
    }

    @Override
    public Client client(Settings settings) {
        return new Client() {
            @Override
            public void sending(Bytes key, int attempt, ByteBuffer header) {
                header.put(FLAGS, (byte) (attempt > 0 ? AGAIN : 0));
            }

            @Override
            public boolean accepts(ByteBuffer header) {
                return (header.get(FLAGS) & AGAIN) == 0;
            }
        };
    }

    @Override
    public Server server(Settings settings, int number) {
        return new Server() {
            @Override
            public void serving(Bytes key, boolean home, ByteBuffer header) {
                header.putShort(SERVER, (short) number).put(FLAGS, (byte) (header.get(FLAGS) | (home ? HOME : 0)));
            }
        };
    }
}
