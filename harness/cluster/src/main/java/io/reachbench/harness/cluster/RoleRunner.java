package io.reachbench.harness.cluster;

import io.reachbench.log.RoleLog;
import io.reachbench.runtime.cluster.HostedRoles;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.text.Secrets;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs some of a cluster's roles in this process, with their metrics endpoint. */
public final class RoleRunner {
    private static final Logger LOG = LoggerFactory.getLogger(RoleRunner.class);
    private static final long SUPERVISE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private RoleRunner() {}

    /**
     * Returns once {@code stop} holds and the roles have stopped cleanly.
     *
     * @param owner a process that this one must not outlive
     * @param out takes the entries of the log, with {@code secrets} and the cluster's own masked
     */
    @SuppressWarnings("try") // The log and the metrics need only be open.
    public static void run(
            ClusterFile file,
            List<Site> sites,
            Optional<Long> owner,
            BooleanSupplier stop,
            Consumer<String> out,
            Secrets secrets) {
        Optional<ProcessHandle> watched = owner.flatMap(ProcessHandle::of);
        file.makeTokenIfMissing();
        secrets.learn("token", file.token().secret());
        file.settings().asMap().forEach(secrets::learn);
        // The metrics come first, so that a port in use is found before any role has said that it is ready.
        try (RoleLog log = RoleLog.open(out, secrets);
                MetricsServer metrics = MetricsServer.start(file, sites)) {
            try (HostedRoles hosted = file.host(sites, LOG::info)) {
                sites.forEach(site -> LOG.info("{} is listening", site));
                while (!stop.getAsBoolean()) {
                    if (owner.isPresent()
                            && watched.flatMap(process -> process.info().command())
                                    .isEmpty()) {
                        // The other roles are ending too, so a write-back could not finish.
                        Runtime.getRuntime().halt(1);
                    }
                    hosted.supervise();
                    LockSupport.parkNanos(SUPERVISE_NANOS);
                }
                LOG.info("stopping");
            }
            LOG.info("stopped");
        }
    }
}
