package io.reachbench.harness.cli;

import io.reachbench.api.Binding;
import io.reachbench.api.BlockingSession;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.harness.config.Catalog;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** A binding named {@code store} that behaves as a test tells it to, and a way to run commands against it. */
record Bench(Deployment deployment) implements Binding {
    record Ran(int status, String out, String err) {
        /** The value of the row that starts so, as in {@code "[READ], Operations"}. */
        double row(String start) {
            return out.lines()
                    .filter(line -> line.startsWith(start + ", "))
                    .map(line -> Double.parseDouble(line.substring(start.length() + 2)))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("no " + start + " in\n" + out + err));
        }
    }

    static Bench answering(Function<Operation, Status> store) {
        return new Bench((thread, window) -> new BlockingSession() {
            @Override
            protected Status execute(Operation operation) {
                return store.apply(operation);
            }
        });
    }

    Ran ycsb(String command) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = new Ycsb(
                        new Catalog(List.of(this)), new Interruption(), new PrintWriter(out), new PrintWriter(err))
                .execute(command.split(" ", -1));
        return new Ran(status, out.toString(), err.toString());
    }

    @Override
    public String name() {
        return "store";
    }

    @Override
    public String summary() {
        return "A test's store.";
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        return deployment;
    }
}
