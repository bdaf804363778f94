package io.reachbench.bindings.rack;

import io.reachbench.api.RunFailedException;
import io.reachbench.client.rack.AbsentClient;
import io.reachbench.client.rack.RecordFiles;
import io.reachbench.client.rack.RecordReplay;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.Loop;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.runtime.threads.Host;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Replays, from the calling thread, the files that dead clients of a rack have left on this machine. */
record DeadClients(Rack rack, Host host, long controller, RecordFiles files) {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** Returns the clients that the recovery still waits for. Files that are no longer needed are removed. */
    List<AbsentClient> replay(Consumer<String> log) {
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
    void discard(List<AbsentClient> lost) {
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
                Endpoint endpoint = loop.bind(Addresses.facing(controller));
                RecordReplay replay = new RecordReplay(controller, source, Host.environment(endpoint));
                endpoint.serve(replay);
                while (!replay.hasEnded()) {
                    String refusal = replay.refusal();
                    Duration limit = refusal == null ? rack.stallLimit() : Rack.REFUSAL_LIMIT;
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
