package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.BlockingSession;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Session;
import io.reachbench.api.Status;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code LoopTest} shows that a socket whose route refuses GSO counts what it then sends. */
class TransportFactTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 | transport: epoll, GSO/GRO
            1 | transport: epoll, GRO; no GSO at 1 of the roles and client threads, whose route refused it
            """)
    void aRunNamesTheOffloadsThatItReallyHad(int unsegmentedEach, String fact) {
        AtomicLong unsegmented = new AtomicLong();
        Cli cli = Cli.with(new FakeStore(new Deployment() {
            @Override
            public Session connect(int thread, int window) {
                return new BlockingSession() {
                    @Override
                    protected Status execute(Operation operation) {
                        unsegmented.addAndGet(unsegmentedEach);
                        return Status.OK;
                    }

                    @Override
                    public Map<String, Long> counters() {
                        return Map.of("unsegmentedDatagrams", unsegmented.get());
                    }
                };
            }

            @Override
            public Map<String, String> facts() {
                return Map.of("transport", "epoll, GSO/GRO");
            }
        }));

        assertThat(cli.run("load store -p recordcount=100").err().lines()).contains(fact);
    }
}
