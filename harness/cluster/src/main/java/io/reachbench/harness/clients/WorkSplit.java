package io.reachbench.harness.clients;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.measure.HitCurve;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.ChangeSettings;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.harness.config.HarnessSettings;
import io.reachbench.harness.experiment.Phase;
import io.reachbench.harness.remote.RemoteConfig;
import io.reachbench.runtime.threads.HostCpuDemand;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;

/** How a run is divided among its clients. Threads, operations and the target are the whole run's, as in one process. */
public final class WorkSplit {
    private WorkSplit() {}

    /** Gives each client a thread unless the user chose. Throws {@link BadInputException} if the run cannot be divided. */
    public static Settings fit(Settings given, int clients) {
        if (clients < 2) {
            return given;
        }
        String among = clients + " clients of place.clients";
        if (TraceWorkload.isNamedIn(given)) {
            throw new BadInputException(
                    "a trace is replayed by one client, not by the " + among + ". Add -p place.clients=HOST");
        }
        for (Setting<?> own : List.of(WorkloadSettings.CLIENT_COUNT, WorkloadSettings.CLIENT_INDEX)) {
            if (given.isSet(own)) {
                throw new BadInputException(given.describe(own) + ": the " + among + " number themselves");
            }
        }
        Settings fitted =
                given.isSet(DriverSettings.THREADS) ? given : given.with(DriverSettings.THREADS.name(), "" + clients);
        if (fitted.get(DriverSettings.THREADS) % clients != 0) {
            throw new BadInputException(given.describe(DriverSettings.THREADS) + ": these are the threads of all "
                    + among + " together, so expected a multiple of " + clients);
        }
        return fitted;
    }

    /** @param settings the whole run's, as they hold on this client's host */
    static CoordinatorMessage.Job job(
            RemoteConfig cluster,
            Settings settings,
            HostCpuDemand cpuDemand,
            Phase phase,
            RunPlan plan,
            int client,
            int clients,
            boolean withSamples) {
        Settings own = ChangeSettings.dividedAmong(clients, settings)
                .with(DriverSettings.THREADS.name(), "" + plan.threads() / clients)
                .with(
                        DriverSettings.TARGET.name(),
                        BigDecimal.valueOf(plan.target() / clients).toPlainString())
                .with(
                        HarnessSettings.HIT_INTERVAL.name(),
                        "" + (settings.get(HarnessSettings.HIT_INTERVAL) + clients - 1) / clients);
        RunPlan.Extent extent = plan.extent();
        long operations = extent.operations() / clients + (client < extent.operations() % clients ? 1 : 0);
        if (clients > 1) {
            own = own.with(WorkloadSettings.CLIENT_COUNT.name(), "" + clients)
                    .with(WorkloadSettings.CLIENT_INDEX.name(), "" + client);
            operations = phase == Phase.LOAD ? new CoreWorkload(own).recordsToLoad() : operations;
        }
        // To a client, no operations would mean no limit.
        if (operations == 0 && extent.operations() > 0) {
            throw new BadInputException(
                    clients + " clients need an operation each, and the run has " + extent.operations());
        }
        return new CoordinatorMessage.Job(
                cluster,
                own.asMap(),
                cpuDemand,
                phase,
                extent.warmup().toNanos(),
                operations,
                extent.time().toNanos(),
                withSamples);
    }

    /** Each client's intervals have equally many operations, so the hit ratios are averaged. */
    static List<HitCurve.Point> merge(List<List<HitCurve.Point>> curves) {
        int length = curves.stream().mapToInt(List::size).min().orElse(0);
        return IntStream.range(0, length)
                .mapToObj(i -> new HitCurve.Point(
                        curves.stream()
                                .mapToLong(curve -> curve.get(i).operations())
                                .sum(),
                        curves.stream()
                                .mapToDouble(curve -> curve.get(i).hitRatio())
                                .average()
                                .orElseThrow()))
                .toList();
    }
}
