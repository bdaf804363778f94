package io.reachbench.harness.interop;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.process.DaemonThreads;
import io.reachbench.text.UserText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The commands of YCSB's shell, with its output. */
public final class Shell {
    private static final long WAIT_MILLIS = 100;
    private static final int LINES_AHEAD = 16;
    private static final int MAX_SCAN_RECORDS = 1_000_000;
    private static final String RULE = "-".repeat(32);

    private final BlockingClient client;
    private final PrintWriter out;
    private final Consumer<String> errors;
    private String table;
    private long lines;
    private boolean clean = true;

    /** The {@code errors} are told why an operation failed, which YCSB's output has no place for. */
    public Shell(BlockingClient client, String table, PrintWriter out, Consumer<String> errors) {
        this.client = client;
        this.table = table;
        this.out = out;
        this.errors = errors;
    }

    /**
     * Carries out commands until the input ends or the user leaves. Returns whether every command was understood and
     * answered. A missing record is an answer.
     */
    public boolean run(InputStream input, BooleanSupplier stopRequested) throws InterruptedException {
        BlockingQueue<Optional<String>> queue = readAhead(input);
        Optional<String> line;
        do {
            out.print("> ");
            out.flush();
            line = next(queue, stopRequested);
        } while (line.isPresent() && execute(line.get()));
        if (line.isEmpty()) {
            out.println();
        }
        return clean;
    }

    private static Optional<String> next(BlockingQueue<Optional<String>> queue, BooleanSupplier stopRequested)
            throws InterruptedException {
        while (!stopRequested.getAsBoolean()) {
            var ahead = Stream.ofNullable(queue.poll(WAIT_MILLIS, TimeUnit.MILLISECONDS))
                    .findAny();
            if (ahead.isPresent()) {
                return ahead.get();
            }
        }
        return Optional.empty();
    }

    /** Reads on another thread, since a read of standard input would not notice Ctrl-C. Empty marks the end. */
    private BlockingQueue<Optional<String>> readAhead(InputStream input) {
        BlockingQueue<Optional<String>> queue = new ArrayBlockingQueue<>(LINES_AHEAD);
        DaemonThreads.start("standard-input", () -> {
            try {
                readLines(input, queue);
                queue.put(Optional.empty());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        return queue;
    }

    private void readLines(InputStream input, BlockingQueue<Optional<String>> queue) throws InterruptedException {
        try {
            BufferedReader reader = new BufferedReader(UserText.reader(input));
            for (String line; (line = reader.readLine()) != null; ) {
                queue.put(Optional.of(line));
            }
        } catch (IOException e) {
            errors.accept("cannot read standard input: " + e.getMessage());
        }
    }

    /** Carries out one line. Returns false if it asks to leave. */
    private boolean execute(String line) {
        lines++;
        if (line.indexOf(UserText.UNDECODED) >= 0) {
            clean = false;
            errors.accept("standard input:" + lines + ": " + UserText.NOT_UTF_8);
            return true;
        }
        List<String> words = List.of(line.strip().split("\\s+", -1));
        List<String> arguments = words.subList(1, words.size());
        long began = System.nanoTime();
        switch (words.get(0).toLowerCase(Locale.ROOT)) {
            case "" -> {
                return true;
            }
            case "quit", "exit" -> {
                return false;
            }
            case "help" -> {
                help();
                return true;
            }
            case "table" -> table(arguments);
            case "read" -> read(arguments);
            case "scan" -> scan(arguments);
            case "insert" -> write(Operation.Kind.INSERT, arguments);
            case "update" -> write(Operation.Kind.UPDATE, arguments);
            case "delete" -> delete(arguments);
            default -> refuse("unknown command \"" + words.get(0) + '"');
        }
        out.println(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began) + " ms");
        return true;
    }

    private void help() {
        out.print("""
                Commands:
                  read key [field1 field2 ...] - Read a record
                  scan key recordcount [field1 field2 ...] - Scan starting at key
                  insert key name1=value1 [name2=value2 ...] - Insert a new record
                  update key name1=value1 [name2=value2 ...] - Update a record
                  delete key - Delete a record
                  table [tablename] - Get or [set] the name of the table
                  quit - Quit
                """);
    }

    private void table(List<String> arguments) {
        if (arguments.size() > 1) {
            refuseSyntax("table tablename");
            return;
        }
        table = arguments.isEmpty() ? table : arguments.get(0);
        out.println("Using table \"" + table + '"');
    }

    private void read(List<String> arguments) {
        if (arguments.isEmpty()) {
            refuseSyntax("read keyname [field1 field2 ...]");
            return;
        }
        client.prepare(Operation.Kind.READ, table, arguments.get(0)).wantFields(arguments.subList(1, arguments.size()));
        Operation read = call("Return code: ");
        if (read.resultCount() > 0) {
            print(read.result(0));
        }
    }

    private void scan(List<String> arguments) {
        if (arguments.size() < 2 || !arguments.get(1).matches("\\d+")) {
            refuseSyntax("scan keyname scanlength [field1 field2 ...]");
            return;
        }
        double records = Double.parseDouble(arguments.get(1));
        if (records < 1 || records > MAX_SCAN_RECORDS) {
            refuse("scanlength must be from 1 to " + MAX_SCAN_RECORDS);
            return;
        }
        client.prepare(Operation.Kind.SCAN, table, arguments.get(0))
                .limitScan((int) records)
                .wantFields(arguments.subList(2, arguments.size()));
        Operation scan = call("Result: ");
        out.println(scan.resultCount() == 0 ? "0 records" : RULE);
        for (int record = 0; record < scan.resultCount(); record++) {
            out.println("Record " + record);
            print(scan.result(record));
            out.println(RULE);
        }
    }

    private void write(Operation.Kind kind, List<String> arguments) {
        if (arguments.size() < 2 || arguments.stream().skip(1).anyMatch(field -> field.indexOf('=') < 1)) {
            refuseSyntax(kind.name().toLowerCase(Locale.ROOT) + " keyname name1=value1 [name2=value2 ...]");
            return;
        }
        Map<String, String> fields = new LinkedHashMap<>();
        arguments.stream().skip(1).map(field -> field.split("=", 2)).forEach(parts -> fields.put(parts[0], parts[1]));
        Row row = client.prepare(kind, table, arguments.get(0)).row();
        fields.forEach((name, value) -> row.add(name).set(Bytes.of(value)));
        call("Result: ");
    }

    private void delete(List<String> arguments) {
        if (arguments.size() != 1) {
            refuseSyntax("delete keyname");
            return;
        }
        client.prepare(Operation.Kind.DELETE, table, arguments.get(0));
        call("Return result: ");
    }

    private Operation call(String label) {
        Operation ended = client.call();
        out.println(label + ended.status());
        clean &= ended.status().answered();
        String cause = ended.cause();
        if (cause != null) {
            errors.accept(cause);
        }
        return ended;
    }

    private void print(Row row) {
        for (int field = 0; field < row.fieldCount(); field++) {
            out.println(row.name(field) + "=" + row.value(field));
        }
    }

    private void refuseSyntax(String syntax) {
        refuse("syntax is \"" + syntax + '"');
    }

    private void refuse(String why) {
        clean = false;
        out.println("Error: " + why);
    }
}
