package io.reachbench.net.udp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.net.Address;
import io.reachbench.net.Node;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"auto", "nio"})
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LoopThreadTest {
    private final BlockingQueue<Throwable> failures = new LinkedBlockingQueue<>();
    private final UdpOptions options;

    LoopThreadTest(String transport) {
        options = UdpOptions.from(Settings.empty().with("transport", transport));
    }

    @Test
    void aCallRunsOnTheThreadAndReturnsOrRethrows() {
        RuntimeException failure = new RunFailedException("no");
        try (LoopThread thread = start()) {
            for (int i = 0; i < 200; i++) {
                String name = thread.call(
                        outer -> thread.call(inner -> Thread.currentThread().getName()));
                assertThat(name).isEqualTo("tested");
            }
            assertThatThrownBy(() -> thread.call(loop -> {
                        throw failure;
                    }))
                    .isSameAs(failure);
        }
        assertThat(failures).isEmpty();
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "the threads' times come from /proc")
    void onlyTheFirstEndpointReportsTheThread() {
        try (LoopThread thread = start()) {
            Endpoint first = thread.call(loop -> loop.bind(Address.LOOPBACK));
            Endpoint second = thread.call(loop -> loop.bind(Address.LOOPBACK));
            assertThat(first.counters().read()).containsKey("threadPreemptions");
            assertThat(second.counters().read()).doesNotContainKey("threadPreemptions");
        }
    }

    @Test
    void aNodesFailureIsReportedAndTheThreadCanStillBeCalled() throws InterruptedException {
        Error failure = new AssertionError("broken");
        try (LoopThread thread = start()) {
            Endpoint endpoint = thread.call(loop -> loop.bind(Address.LOOPBACK));
            thread.call(loop -> Recorder.serving(endpoint).onTick = () -> {
                throw failure;
            });
            assertThat(failures.take()).isSameAs(failure);
            long address = thread.call(loop -> endpoint.address());
            assertThat(address).isEqualTo(endpoint.address());
        }
        assertThat(failures).isEmpty();
    }

    @Test
    void anotherThreadCanWakeASleepingNode() throws InterruptedException {
        Semaphore ticks = new Semaphore(0);
        Endpoint endpoint;
        try (LoopThread thread = start()) {
            endpoint = thread.call(loop -> loop.bind(Address.LOOPBACK));
            thread.call(loop -> Recorder.serving(endpoint).onTick = () -> {
                ticks.release();
                return Node.NEVER;
            });
            ticks.acquire();
            endpoint.wake();
            ticks.acquire();
        }
        endpoint.wake();
        assertThat(ticks.availablePermits()).isZero();
    }

    @Test
    void closingFreesThePortsAndRefusesLaterCalls() {
        LoopThread thread = start();
        long address = thread.call(loop -> loop.bind(Address.LOOPBACK)).address();
        thread.close();
        thread.close();
        assertThatThrownBy(() -> thread.call(loop -> 1)).hasMessage("tested has ended");
        try (Loop loop = Loop.open(options)) {
            assertThat(loop.bind(address).address()).isEqualTo(address);
        }
    }

    private LoopThread start() {
        return LoopThread.start("tested", options, -1, failures::add);
    }
}
