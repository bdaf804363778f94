package io.reachbench.runtime.threads;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Address;
import io.reachbench.net.Clock;
import io.reachbench.net.Environment;
import io.reachbench.net.auth.Token;
import io.reachbench.net.meter.CpuTopology;
import io.reachbench.net.meter.Cpus;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.Loop;
import io.reachbench.net.udp.LoopThread;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.runtime.topology.Topology;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Owns what the roles in this process have started, stops it in reverse order, and notes if one fails. */
public final class Host implements AutoCloseable {
    /** The fact that says how many threads the servers share. They are assigned round-robin. */
    public static final String SERVER_LOOPS = "serverLoops";

    /** Another network than the process's own. */
    public interface Network {
        /** Moves the calling thread there for good. */
        void enter();

        /** Runs a task there, on the calling thread. */
        <T> T inside(Supplier<T> task);

        /** What a role binds there to get a free port. */
        long freePort();

        /** The most that it holds for one receiver, whatever a socket's own buffer. */
        long bufferBytes();
    }

    private static final SecureRandom SEEDS = new SecureRandom();

    private final UdpOptions udp;
    private final Deque<Runnable> stops = new ArrayDeque<>();
    private final AtomicReference<@Nullable RunFailedException> failure = new AtomicReference<>();
    private final CpuClaims claims = new CpuClaims();
    private final Optional<HostCpuDemand> demand;

    /** Whether it has a whole system, and so can keep away from other runs' cores. */
    private final boolean alone;

    private @Nullable CoreMap cores;
    private @Nullable Network namespace;

    /**
     * A host for some of a cluster's roles or clients. They cannot avoid other runs' cores, because the cluster's
     * processes must agree.
     *
     * @param demand what the cluster has placed on this machine, or empty if that is all of it
     */
    public Host(Settings settings, Token token, Optional<HostCpuDemand> demand) {
        this(settings, token, demand, false);
    }

    private Host(Settings settings, Token token, Optional<HostCpuDemand> demand, boolean alone) {
        udp = UdpOptions.from(settings).with(token);
        this.demand = demand;
        this.alone = alone;
        stops.push(claims::close);
    }

    /** Calls {@code start} with a new host for a whole system. */
    public static <T> T start(Settings settings, Function<Host, T> start) {
        return new Host(settings, Token.generate(), Optional.empty(), true).closingOnFailure(start);
    }

    public <T> T closingOnFailure(Function<Host, T> start) {
        try {
            return start.apply(this);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** The randomness is never seeded by the user: it tells this run's ids from an earlier run's. */
    public static Environment environment(Endpoint endpoint) {
        return new Environment(endpoint, Clock.SYSTEM, new SplittableRandom(SEEDS.nextLong()), endpoint.counters());
    }

    public UdpOptions udp() {
        return udp;
    }

    /** Where the loops go, which the first call decides. May be called from any thread. */
    public synchronized CoreMap cores(Topology topology) {
        if (cores == null) {
            HostCpuDemand here = demand.orElseGet(() -> HostCpuDemand.of(topology));
            Function<List<Integer>, CoreMap> around =
                    taken -> CoreMap.around(taken, topology.settings(), CpuTopology.HERE, here);
            cores = alone && udp.pin() ? claims.claim(around) : around.apply(List.of());
        }
        return cores;
    }

    /** What a role binds to get a free port. */
    public long freePort() {
        return namespace == null ? Address.LOOPBACK : namespace.freePort();
    }

    /** The receive buffer that a client of {@code peer} would get. */
    long receiveBufferBytes(long peer) {
        long granted = onItsNetwork(() -> {
            try (Loop loop = Loop.open(udp)) {
                return loop.bind(ClientSocket.facing(peer)).receiveBufferBytes();
            }
        });
        return namespace == null ? granted : Math.min(granted, namespace.bufferBytes());
    }

    /** A role's counter that names its loop's CPU, if loops are pinned. */
    Supplier<Map<String, Long>> pinnedCpu(int cpu) {
        Map<String, Long> level = udp.pin() ? Map.of(Metrics.PINNED_CPU.name(), (long) cpu) : Map.of();
        return () -> level;
    }

    /** Tells other runs that a loop is pinned there. May be called from any thread. */
    void claim(int cpu) {
        if (cpu >= 0 && udp.pin()) {
            claims.claim(cpu);
        }
    }

    /** The facts of a deployment whose clients run here, and perhaps its roles too. */
    public Map<String, String> facts(CoreMap cores, boolean withRoles, long receiveBufferBytes) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("transport", udp.describe());
        facts.put(
                "pinning",
                !udp.pin() ? "none" : withRoles ? cores.describe() : "clients " + Cpus.text(cores.clients()));
        if (udp.pin()) {
            List<String> shared = new ArrayList<>(withRoles ? cores.sharing(CpuTopology.HERE) : List.of());
            claims.sharing().ifPresent(shared::add);
            if (CpuTopology.HERE.quota() < Cpus.allowed().size()) {
                shared.add("a quota of " + CpuTopology.HERE.quota() + " CPUs among all threads");
            }
            if (!shared.isEmpty()) {
                facts.put("shared", String.join("; ", shared));
            }
        }
        if (withRoles) {
            facts.put(SERVER_LOOPS, Integer.toString(cores.servers().size()));
        }
        facts.put("receiveBufferBytes", Long.toString(receiveBufferBytes));
        return facts;
    }

    public LoopThread startLoop(String name, int cpu) {
        claim(cpu);
        LoopThread loop = LoopThread.start(name, udp, cpu, cause -> {
            boolean explained = cause instanceof RunFailedException || cause instanceof BadInputException;
            String message = explained ? String.valueOf(cause.getMessage()) : name + " failed: " + cause;
            fail(new RunFailedException(message, cause));
        });
        onClose(loop::close);
        if (namespace != null) {
            loop.run(namespace::enter);
        }
        return loop;
    }

    /** Loops started from now on have their sockets in this network namespace. */
    public void moveTo(Network network) {
        namespace = network;
    }

    /** Runs a task that opens sockets on the calling thread, so that they are on the same network as the loops'. */
    public <T> T onItsNetwork(Supplier<T> task) {
        return namespace == null ? task.get() : namespace.inside(task);
    }

    /** May be called from any thread. */
    public void fail(RunFailedException cause) {
        failure.compareAndSet(null, cause);
    }

    public void onClose(Runnable stop) {
        stops.push(stop);
    }

    /** Throws the first failure of any role, if there has been one. May be called from any thread. */
    public void supervise() {
        RunFailedException first = failure.get();
        if (first != null) {
            throw first;
        }
    }

    @Override
    public void close() {
        RuntimeException first = null;
        while (!stops.isEmpty()) {
            try {
                stops.pop().run();
            } catch (RuntimeException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
