package io.reachbench.bindings.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.rack.RackClient;
import io.reachbench.client.rack.RecordStore;
import io.reachbench.client.request.ClientNode;
import io.reachbench.client.request.ClientSize;
import io.reachbench.controller.ControllerSettings;
import io.reachbench.net.Clock;
import io.reachbench.net.Environment;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.ClientRole;
import io.reachbench.runtime.topology.RoleKind;
import java.time.Duration;
import java.util.function.Consumer;

/** A client that sends each request through the switch, on a lane that it leases from the controller. */
record RackClientRole(Rack rack) implements ClientRole {
    private static final int FLUSHES_PER_WINDOW = 8;

    /** A part of the window is no use if it leaves the switch less than this to send to each server. */
    private static final int TRAIN_DATAGRAMS = 64;

    @Override
    public ClientNode start(AddressBook addresses, ClientSize size, RecordStore records, Environment environment) {
        return new RackClient(
                rack.settings(),
                rack.design(),
                RackTopology.addresses(addresses),
                rack.dataset().fieldNames(),
                size,
                rack.slotBytes(),
                warmsUpSnapshots(environment) ? rack.settings().get(DriverSettings.WARMUP) : Duration.ZERO,
                records,
                environment);
    }

    /** In virtual time the JIT compiler changes no figure. */
    private boolean warmsUpSnapshots(Environment environment) {
        return environment.clock().equals(Clock.SYSTEM)
                && !rack.settings().get(ControllerSettings.SNAPSHOT_PERIOD).isZero();
    }

    @Override
    public ClientSize size(int window, int datagrams) {
        return new ClientSize(lanesFor(window), datagrams, rack.storage().recordBytes());
    }

    @Override
    public long peer(AddressBook addresses) {
        return addresses.get(RoleKind.SWITCH);
    }

    /** Enough for every server's bursts to be large, if the socket buffers and the heap can hold that many. */
    @Override
    public int preferredWindow(long receiveBufferBytes) {
        long fits = Math.min(
                receiveBufferBytes / BUFFER_BYTES_PER_DATAGRAM, rack.storage().maxOutstanding());
        long all = Math.min(
                Math.max(512, 64L * rack.servers()),
                Math.min(fits, rack.settings().get(SwitchSettings.LANES)));
        return (int) Math.max(2, all / rack.settings().get(DriverSettings.THREADS));
    }

    @Override
    public int flushAt(int window) {
        return Math.max(window / FLUSHES_PER_WINDOW, TRAIN_DATAGRAMS * rack.servers());
    }

    @Override
    public boolean keepsRecords() {
        return rack.slotBytes() > 0;
    }

    @Override
    public void check() {
        Settings settings = rack.settings();
        int threads = settings.get(DriverSettings.THREADS);
        long each = lanesFor(settings.get(DriverSettings.WINDOW).orElse(2));
        if (threads * each > settings.get(SwitchSettings.LANES)) {
            throw new BadInputException(threads + " client threads with " + each
                    + " lanes each (the window, or one for each server) need more than "
                    + settings.describe(SwitchSettings.LANES));
        }
    }

    @Override
    public void warnOfSmallBuffers(long receiveBufferBytes, Consumer<String> warnings) {
        int recordBytes = rack.storage().recordBytes();
        if (receiveBufferBytes < 2L * recordBytes) {
            warnings.accept("a record of about " + recordBytes + " bytes may overflow the socket buffers of "
                    + receiveBufferBytes + " bytes and wait for a retry. Raise net.core.rmem_max and socket.rcvbuf.");
        }
    }

    /** A scan asks every server at once, and would otherwise be slow at a small window. */
    private int lanesFor(int window) {
        return Math.max(window, Math.min(rack.servers(), 64));
    }
}
