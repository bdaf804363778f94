package io.reachbench.bindings.rack;

import io.reachbench.api.Role;
import io.reachbench.api.RunFailedException;
import io.reachbench.controller.Controller;
import io.reachbench.controller.ControllerConfig;
import io.reachbench.net.Clock;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.LoopThread;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.runtime.threads.CountedRole;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.NodeDecorator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The controller on a thread of its own. It is idle most of the time, so that thread is not pinned. */
final class ControllerRole {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final Rack rack;
    private final Host host;
    private final ControllerConfig plan;
    private final LoopThread loop;
    private final Endpoint endpoint;
    private @Nullable Controller controller;

    ControllerRole(Rack rack, Host host, boolean outlivedByClients, long address) {
        this.rack = rack;
        this.host = host;
        plan = rack.controllerPlan(outlivedByClients);
        loop = host.startLoop("controller", -1);
        endpoint = loop.call(on -> on.bind(address));
    }

    long address() {
        return endpoint.address();
    }

    Role start(RackAddresses cluster, NodeDecorator front) {
        Controller started = new Controller(rack.settings(), cluster, plan, Host.environment(endpoint));
        controller = started;
        Role role = new CountedRole(CountedRole.CONTROLLER, 0, List.of(endpoint.counters()::read));
        Supplier<String> obstacle = () -> started.isReady() ? "" : started.obstacle();
        loop.run(() -> endpoint.serve(front.before(started, role, obstacle, endpoint)));
        return role;
    }

    /** Read between two events, so that counters which change together agree. */
    Map<String, Long> counters() {
        return loop.call(on -> endpoint.counters().read());
    }

    /** Whether a recovery waits for the records of a client that is silent. */
    boolean awaitsAbsentClients() {
        return loop.call(on -> !controller().absentHolders().isEmpty());
    }

    /** {@code replay} is run if dead clients' records are needed first. */
    void awaitReady(Runnable replay) {
        await(it -> it.isReady() || !it.absentHolders().isEmpty(), "the rack did not start");
        if (awaitsAbsentClients()) {
            replay.run();
            await(Controller::isReady, "the rack did not start");
        }
    }

    /** Closes the switch and waits until every dirty slot is on its server. */
    void writeBackAll() {
        loop.run(() -> controller().beginStopping());
        endpoint.wake();
        await(Controller::hasStopped, "the dirty slots could not be written back");
    }

    private void await(Predicate<Controller> condition, String otherwise) {
        long progress = -1;
        long since = 0;
        while (!loop.call(on -> condition.test(controller()))) {
            host.supervise();
            long latest = loop.call(on -> controller().progress());
            String refusal = loop.call(on -> refusal());
            long stalled = Clock.SYSTEM.nanos() - since;
            if (latest != progress) {
                progress = latest;
                since = Clock.SYSTEM.nanos();
            } else if (!refusal.isEmpty() && stalled > Rack.REFUSAL_LIMIT.toNanos()) {
                throw new RunFailedException(otherwise + ": " + refusal);
            } else if (stalled > rack.stallLimit().toNanos()) {
                throw new RunFailedException(
                        otherwise + ": " + loop.call(on -> controller().obstacle()));
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    /** Empty unless a server refuses write-backs. */
    private String refusal() {
        String cause = controller().refusal();
        return cause == null
                ? ""
                : "the acknowledged writes to at least " + controller().unwritten()
                        + " records have not reached the servers, because " + cause;
    }

    private Controller controller() {
        if (controller == null) {
            throw new IllegalStateException("the controller has not started");
        }
        return controller;
    }
}
