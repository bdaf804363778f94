package io.reachbench.client.request;

import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Address;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.protocol.control.ControlPeer;
import io.reachbench.protocol.control.Message;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Asks the controller, for one client's scans, which keys of a range they must read from the switch's slots. */
public final class CachedKeyQueries {
    private static final int WINDOW = 128;
    private static final long RESEND_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private record Question(long id, long deadline) {}

    private final ControlPeer controller;
    private final Clock clock;
    private final long totalTimeoutNanos;
    private final String noAnswer;
    private final Counter asked;
    private final Map<OperationScan, Question> open = new LinkedHashMap<>();
    private long covered;
    private long nextDeadline = Node.NEVER;

    public CachedKeyQueries(long controllerAddress, Settings settings, Environment environment) {
        // A peer apart from the lease's: these queries wait for the switch to open, and must not block record uploads.
        controller = new ControlPeer(controllerAddress, WINDOW, RESEND_NANOS, environment);
        clock = environment.clock();
        totalTimeoutNanos = ClientSettings.totalTimeout(settings).toNanos();
        noAnswer = "the controller at " + Address.text(controllerAddress)
                + " did not say which of the scan's keys are cached";
        asked = environment.counters().declare(Metrics.CACHED_KEY_QUERIES);
    }

    /** The servers are known to have every absorbed write up to this version. */
    public long covered() {
        return covered;
    }

    public void cover(long version) {
        covered = Math.max(covered, version);
    }

    /** The time by which a scan that asks now must have its answer. */
    long deadline() {
        return clock.nanos() + totalTimeoutNanos;
    }

    /** The scan gets exactly one call for each question: the keys, a request to scan again, or no answer. */
    void ask(Message.ReadCachedKeys question, long deadline, OperationScan scan) {
        asked.increment();
        long id = controller.ask(question, Message.class, reply -> {
            open.remove(scan);
            if (reply instanceof Message.CachedKeys keys) {
                scan.cachedKeys(keys);
            } else if (reply instanceof Message.ScanAgain again) {
                cover(again.covered());
                scan.scanAgain();
            } else {
                scan.stepFailed(Status.TIMEOUT, noAnswer);
            }
        });
        open.put(scan, new Question(id, deadline));
        nextDeadline = Math.min(nextDeadline, deadline);
    }

    /** Returns whether the message answered a question. */
    public boolean receive(long id, Message message) {
        return controller.answer(id, message);
    }

    /** Forgets every question without telling its scan. */
    public void abandon() {
        open.values().forEach(question -> controller.withdraw(question.id()));
        open.clear();
    }

    public long tick(long now) {
        if (now >= nextDeadline) {
            nextDeadline = Node.NEVER;
            new LinkedHashMap<>(open).forEach((scan, question) -> {
                if (question.deadline() > now) {
                    nextDeadline = Math.min(nextDeadline, question.deadline());
                } else {
                    open.remove(scan);
                    controller.withdraw(question.id());
                    scan.stepFailed(Status.TIMEOUT, noAnswer);
                }
            });
        }
        return Math.min(nextDeadline, controller.tick(now));
    }
}
