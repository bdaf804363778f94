package io.reachbench.runtime.threads;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.client.rack.AbsentClient;
import io.reachbench.client.rack.RecordFiles;
import io.reachbench.client.rack.RecordReplay;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.net.Address;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.Loop;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.RoleKind;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.datadir.DataDirectory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Replays, from the calling thread, the files that dead clients  have left on this machine. */
public record DeadClients(Settings settings, Host host, long controller, RecordFiles files) {
    /** How long a server may refuse write-backs before a command gives up. Each is repeated several times by then. */
    static final Duration REFUSAL_LIMIT = Duration.ofSeconds(1);

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** The controller's address changes from start to start here, so it is no part of the folder's identity. */
    static DeadClients ofLocalRun(Settings settings, Host host, AddressBook addresses) {
        return new DeadClients(settings, host, addresses.get(RoleKind.CONTROLLER), files(settings, "", 0));
    }

    /** A cluster's data may be on other hosts, and a local store under the same name here, so it has a folder of its own. */
    public static DeadClients ofCluster(Settings settings, Host host, AddressBook addresses) {
        long controller = addresses.get(RoleKind.CONTROLLER);
        return new DeadClients(
                settings,
                host,
                controller,
                files(settings, "cluster-" + Address.text(controller).replace(':', '-'), controller));
    }

    private static RecordFiles files(Settings settings, String subfolder, long cluster) {
        Path datadir = settings.get(ServerSettings.DATADIR);
        byte[] store = datadir.toAbsolutePath().normalize().toString().getBytes(StandardCharsets.UTF_8);
        Optional<Path> given = settings.get(ClientSettings.DIRECTORY);
        return new RecordFiles(
                given.orElse(datadir.resolve(DataDirectory.CLIENTS).resolve(subfolder)),
                KeyDigest.low(store, store.length) ^ cluster,
                given.isEmpty() && DataDirectory.isAt(datadir));
    }

    boolean exist() {
        return !files.deadClients().isEmpty();
    }

    /** Replays, and throws if some records cannot be found, unless the user has chosen to give them up. */
    void replayOrRefuse(Consumer<String> warnings) {
        List<AbsentClient> unreached = replay(warnings);
        if (unreached.isEmpty()) {
            return;
        }
        String where = unreached.stream().map(AbsentClient::toString).distinct().collect(Collectors.joining("; "));
        if (!settings.get(ClientSettings.DISCARD)) {
            throw new BadInputException(
                    settings.describe(ServerSettings.DATADIR) + " may lack acknowledged writes that a client kept in "
                            + where + ". Put that folder back, or name it in " + ClientSettings.DIRECTORY.name()
                            + ", or give those writes up with -p " + ClientSettings.DISCARD.name() + "=true");
        }
        discard(unreached);
        warnings.accept("Gave up any acknowledged writes that a client kept in " + where + ".");
    }

    /** Returns the clients that the recovery still waits for. Files that are no longer needed are removed. */
    public List<AbsentClient> replay(Consumer<String> log) {
        // Listed first: a file that is newer than the controller's answer may be needed although that leaves it out.
        Set<Long> dead = files.deadClients();
        RecordReplay replay = run(files);
        dead.stream().filter(client -> !replay.wasListed(client)).forEach(files::delete);
        replay.replayed().forEach(files::deleteReplayed);
        if (replay.records() > 0) {
            log.accept(String.format(
                    Locale.ROOT,
                    "A client had not ended in order. Records replayed from its file: %,d.",
                    replay.records()));
        }
        return replay.unreached();
    }

    /** Lets the recovery end without these clients' records. */
    public void discard(List<AbsentClient> lost) {
        var unused = run(holder -> {
            if (lost.stream().noneMatch(each -> each.id() == holder.client())) {
                throw new IOException("it is not given up");
            }
            return List.of();
        });
    }

    private RecordReplay run(RecordReplay.Source source) {
        return host.onItsNetwork(() -> {
            try (Loop loop = Loop.open(host.udp())) {
                Endpoint endpoint = loop.bind(ClientSocket.facing(controller));
                RecordReplay replay = new RecordReplay(controller, source, Host.environment(endpoint));
                endpoint.serve(replay);
                while (!replay.hasEnded()) {
                    String refusal = replay.refusal();
                    Duration limit = refusal == null ? ClientSettings.stallLimit(settings) : REFUSAL_LIMIT;
                    if (replay.nanosWithoutProgress() > limit.toNanos()) {
                        throw new RunFailedException(
                                "the records that dead clients kept cannot be replayed yet, and stay in their files: "
                                        + (refusal == null ? "the controller or a server does not answer" : refusal));
                    }
                    host.supervise();
                    loop.poll(POLL_NANOS);
                }
                return replay;
            }
        });
    }
}
