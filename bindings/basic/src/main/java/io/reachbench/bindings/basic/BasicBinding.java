package io.reachbench.bindings.basic;

import io.reachbench.api.Binding;
import io.reachbench.api.BlockingSession;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Session;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.text.Secrets;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** YCSB's {@code basic}: prints each operation on standard output, and answers OK. */
public final class BasicBinding implements Binding {
    private static final Setting<Boolean> VERBOSE =
            Setting.flag("basicdb.verbose", "true", "Whether to print the properties and each operation.");
    private static final Setting<Integer> DELAY_MILLIS =
            Setting.integer("basicdb.simulatedelay", 0, 0, 3_600_000, "Milliseconds that each operation takes.");
    private static final Setting<Boolean> RANDOM_DELAY = Setting.flag(
            "basicdb.randomizedelay", "true", "Whether the delay is drawn evenly from the milliseconds below that.");
    private static final Setting<Boolean> COUNT =
            Setting.flag("basicdb.count", "false", "Whether to print how many distinct operations there were.");

    @Override
    public String name() {
        return "basic";
    }

    @Override
    public String summary() {
        return "Prints each operation and stores nothing.";
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(VERBOSE, DELAY_MILLIS, RANDOM_DELAY, COUNT);
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        return new Printer(settings, System.out, warnings);
    }

    static final class Printer implements Deployment {
        private final PrintStream out;
        private final boolean verbose;
        private final int delayMillis;
        private final boolean randomDelay;
        private final @Nullable DistinctOperations distinct;

        Printer(Settings settings, PrintStream out, Consumer<String> warnings) {
            this.out = out;
            verbose = settings.get(VERBOSE);
            delayMillis = settings.get(DELAY_MILLIS);
            randomDelay = settings.get(RANDOM_DELAY);
            distinct = settings.get(COUNT) ? new DistinctOperations(warnings) : null;
            if (verbose) {
                out.println("*".repeat(17) + " properties " + "*".repeat(17));
                Secrets.maskValues(settings.asMap())
                        .forEach((name, value) -> out.println('"' + name + "\"=\"" + value + '"'));
                out.println("*".repeat(46));
            }
        }

        @Override
        public Session connect(int thread, int window) {
            return new BlockingSession() {
                @Override
                protected Status execute(Operation operation) throws InterruptedException {
                    if (delayMillis > 0) {
                        Thread.sleep(randomDelay ? ThreadLocalRandom.current().nextInt(delayMillis) : delayMillis);
                    }
                    if (verbose) {
                        out.println(OperationText.of(operation));
                    }
                    if (distinct != null) {
                        distinct.add(operation);
                    }
                    return Status.OK;
                }
            };
        }

        @Override
        public void close() {
            if (distinct != null) {
                distinct.print(out);
            }
        }
    }
}
