package io.reachbench.harness.verify.live;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Operation;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.api.Status;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.interop.BindingFinder;
import io.reachbench.harness.verify.History;
import io.reachbench.harness.verify.Values;
import io.reachbench.process.ChildProcess;
import io.reachbench.process.DaemonThreads;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;

/**
 * A client in a process of its own, so that it can be killed with SIGKILL. Each line of its input is a put: the
 * key's index, the write's number and the value's length. It prints the number and the status when the put has ended.
 */
final class WriterProcess implements AutoCloseable {
    private static final String NAME = "the client process";
    private static final String ENDED = "ended ";
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private record Put(Operation operation, History.Call call) {}

    private final ChildProcess process;
    private final RecordedLoad load;
    private final Map<Integer, Put> outstanding = new ConcurrentHashMap<>();
    private volatile String lastLine = "";

    WriterProcess(ClusterFile file, RecordedLoad load) {
        this.load = load;
        process = ChildProcess.start(
                NAME,
                Installation.child(
                        WriterProcess.class.getName(),
                        file.withPlugins(List.of(file.path().toString()))),
                this::parse,
                line -> lastLine = line);
    }

    /** Puts every key, and returns once the last put is sent. Up to a window of them are still outstanding then. */
    void writeEveryKey() {
        for (int key = 0; key < load.keys.size(); key++) {
            load.await(
                    () -> outstanding.size() < LiveClient.WINDOW || !process.isAlive(),
                    NAME + " had still not answered");
            if (!process.isAlive()) {
                throw new RunFailedException(NAME + " ended: " + lastLine);
            }
            int number = load.writes.incrementAndGet();
            Operation put = fill(new Operation(ended -> {}), load.keys.get(key), number, load.valueBytes);
            outstanding.put(number, new Put(put, load.history.begin(NAME, put)));
            process.send(key + " " + number + " " + load.valueBytes + "\n");
        }
    }

    /** Kills it. Its outstanding puts count as unknown. */
    @Override
    public void close() {
        process.kill();
    }

    private void parse(String line) {
        String[] words = line.split(" ", -1);
        if (!line.startsWith(ENDED)) {
            lastLine = line;
            return;
        }
        Put put = Objects.requireNonNull(outstanding.get(Integer.valueOf(words[1])));
        Status status = Status.valueOf(words[2]);
        put.operation().complete(status);
        put.call().end(put.operation());
        load.count(status);
        outstanding.remove(Integer.valueOf(words[1]));
    }

    private static Operation fill(Operation operation, byte[] key, int number, int length) {
        operation.reset(Operation.Kind.INSERT, Values.TABLE).key().set(key);
        Values.add(operation.row(), Values.FIRST, number, length);
        return operation;
    }

    /** The arguments are any {@code -cp}, and the cluster file. It ends, as if killed, when its input does. */
    public static void main(String[] args) {
        Queue<String> puts = new ConcurrentLinkedQueue<>();
        DaemonThreads.start("writer-input", () -> {
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                    .lines()
                    .forEach(puts::add);
            Runtime.getRuntime().halt(0);
        });
        try {
            List<String> classPath = Arrays.stream(args, 0, args.length - 1)
                    .filter(word -> !word.equals("-cp"))
                    .toList();
            Catalog catalog = new BindingFinder(Catalog.installed(), classPath, null).catalog();
            ClusterFile file = ClusterFile.read(Path.of(args[args.length - 1]), catalog, warning -> {});
            CoreWorkload dataset = new CoreWorkload(file.settings());
            List<byte[]> keys = RecordedLoad.keysOf(dataset, file.settings());
            Session session =
                    file.attach(file.settings(), dataset, warning -> {}).connect(0, LiveClient.WINDOW);
            while (true) {
                for (String line = puts.poll(); line != null; line = puts.poll()) {
                    int[] put = Arrays.stream(line.split(" ", -1))
                            .mapToInt(Integer::parseInt)
                            .toArray();
                    Operation operation = new Operation(ended -> System.out.println(
                            ENDED + put[1] + " " + ended.status().name()));
                    session.submit(fill(operation, keys.get(put[0]), put[1], put[2]));
                }
                session.poll(POLL_NANOS);
            }
        } catch (RunFailedException | BadInputException e) {
            System.out.println(e.getMessage());
            System.exit(1);
        }
    }
}
