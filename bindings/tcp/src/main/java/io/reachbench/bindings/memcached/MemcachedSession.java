package io.reachbench.bindings.memcached;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.memcache.binary.BinaryMemcacheOpcodes;
import io.netty.handler.codec.memcache.binary.BinaryMemcacheResponseStatus;
import io.netty.handler.codec.memcache.binary.FullBinaryMemcacheResponse;
import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.Session;
import io.reachbench.api.Status;
import io.reachbench.bindings.tcp.ServerAddress;
import io.reachbench.bindings.tcp.ServerLoads;
import io.reachbench.bindings.tcp.TcpLoop;
import io.reachbench.bindings.tcp.TcpOptions;
import io.reachbench.metrics.Metrics;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One client thread's connections. Keys and their servers are those of YCSB's binding.
 *
 * <p>memcached stores a value whole, so an update of some fields reads the record and stores it again if nobody has
 * changed it since. A session makes such updates of one key in turn, since all but one of them would have to try again.
 */
final class MemcachedSession implements Session {
    private static final int MAX_KEY_BYTES = 250;

    /** Each attempt but the last lost to another thread's update of the same record. */
    private static final int MAX_ATTEMPTS = 1000;

    /** @param fields those of a whole record */
    record Config(TcpOptions options, List<ServerAddress> servers, Bytes login, int expiry, List<String> fields) {}

    private final Config config;
    private final TcpLoop loop;

    /** One to each server in order, and so again for a larger window. */
    private final List<MemcachedConnection> connections = new ArrayList<>();

    private final Map<String, Queue<Exchange>> updating = new HashMap<>();
    private final AtomicLong retries = new AtomicLong();
    private final Bytes keyBytes = new Bytes();
    private final Bytes value = new Bytes();
    private final Row merged = new Row();
    private long submitted;

    /** Returns once every server has taken the login. */
    MemcachedSession(Config config, ServerLoads loads, int window) {
        this.config = config;
        loop = new TcpLoop(config.options());
        try {
            for (int left = TcpOptions.connections(window, config.servers().size()); left > 0; left--) {
                for (ServerAddress address : config.servers()) {
                    connections.add(MemcachedConnection.open(loop, address, config.login(), loads.of(address)));
                }
            }
            loop.awaitReplies();
        } catch (RuntimeException e) {
            loop.close();
            throw e;
        }
    }

    private static Bytes storedKey(String table, Bytes key, Bytes into) {
        return into.set(table.getBytes(UTF_8)).append((byte) '-').append(key);
    }

    /** Each server's, in order. */
    List<Map<String, String>> statistics() {
        List<Map<String, String>> all = new ArrayList<>();
        for (MemcachedConnection server :
                connections.subList(0, config.servers().size())) {
            Map<String, String> own = new HashMap<>();
            server.readStatistics(own);
            all.add(own);
        }
        loop.awaitReplies();
        return all;
    }

    @Override
    public void submit(Operation operation) {
        if (operation.kind() == Operation.Kind.SCAN) {
            operation.fail(Status.NOT_IMPLEMENTED, "memcached has no scans");
        } else if (storedKey(operation.table(), operation.key(), keyBytes).length() > MAX_KEY_BYTES) {
            operation.fail(
                    Status.BAD_REQUEST,
                    "memcached takes keys of up to " + MAX_KEY_BYTES + " bytes, with the table's name");
        } else {
            Exchange exchange = new Exchange(operation, keyBytes.toString());
            if (exchange.merges) {
                Queue<Exchange> inTurn = updating.computeIfAbsent(exchange.key, key -> new ArrayDeque<>(2));
                inTurn.add(exchange);
                if (inTurn.size() > 1) {
                    return;
                }
            }
            exchange.start();
        }
    }

    @Override
    public void poll(long maxWaitNanos) {
        loop.poll(maxWaitNanos);
    }

    @Override
    public Map<String, Long> counters() {
        return Map.of(Metrics.RETRIES.name(), retries.get());
    }

    @Override
    public void close() {
        loop.close();
    }

    private boolean isWhole(Row row) {
        List<String> fields = config.fields();
        return row.fieldCount() == fields.size()
                && IntStream.range(0, fields.size()).allMatch(i -> row.name(i).equals(fields.get(i)));
    }

    /** The requests of one operation. */
    private final class Exchange implements MemcachedConnection.Listener {
        private final Operation operation;
        private final String key;
        private final MemcachedConnection server;
        private final boolean merges;
        private int attempts;

        Exchange(Operation operation, String key) {
            this.operation = operation;
            this.key = key;
            int servers = config.servers().size();
            long turn = submitted++ / TcpOptions.BATCH / servers % (connections.size() / servers);
            server = connections.get((int) turn * servers + Integer.remainderUnsigned(key.hashCode(), servers));
            merges = operation.kind() == Operation.Kind.UPDATE && !isWhole(operation.row());
        }

        void start() {
            if (merges || operation.kind() == Operation.Kind.READ) {
                server.send(this, BinaryMemcacheOpcodes.GET, encodedKey());
            } else if (operation.kind() == Operation.Kind.DELETE) {
                server.send(this, BinaryMemcacheOpcodes.DELETE, encodedKey());
            } else {
                boolean mustExist = operation.kind() == Operation.Kind.UPDATE && !operation.isUpsert();
                store(mustExist ? BinaryMemcacheOpcodes.REPLACE : BinaryMemcacheOpcodes.SET, operation.row(), 0);
            }
        }

        @Override
        public void onReply(MemcachedConnection from, FullBinaryMemcacheResponse reply) {
            short status = reply.status();
            if (status == BinaryMemcacheResponseStatus.SUCCESS && reply.opcode() == BinaryMemcacheOpcodes.GET) {
                onRecord(reply);
            } else if (status == BinaryMemcacheResponseStatus.SUCCESS) {
                end(Status.OK, null);
            } else if (status == BinaryMemcacheResponseStatus.KEY_ENOENT && merges && operation.isUpsert()) {
                store(BinaryMemcacheOpcodes.ADD, operation.row(), 0);
            } else if (status == BinaryMemcacheResponseStatus.KEY_ENOENT) {
                end(Status.NOT_FOUND, null);
            } else if (status == BinaryMemcacheResponseStatus.KEY_EEXISTS && merges && ++attempts < MAX_ATTEMPTS) {
                retries.incrementAndGet();
                start();
            } else {
                end(statusOf(status), server.name() + " answered " + MemcachedConnection.textOf(reply));
            }
        }

        private void onRecord(FullBinaryMemcacheResponse reply) {
            List<String> wanted = operation.wantedFields();
            Row changes = operation.row();
            int flags = reply.extrasLength() < Integer.BYTES
                    ? 0
                    : reply.extras().getInt(reply.extras().readerIndex());
            try {
                if (merges) {
                    JsonRecords.read(reply.content(), flags, name -> true, merged.clearFields());
                } else {
                    Row result = operation.addResult();
                    result.key().set(operation.key());
                    JsonRecords.read(reply.content(), flags, name -> wanted.isEmpty() || wanted.contains(name), result);
                }
            } catch (IOException e) {
                end(Status.UNEXPECTED_STATE, server.name() + " holds a value that is not a record in YCSB's JSON");
                return;
            }
            if (!merges) {
                end(Status.OK, null);
                return;
            }
            for (int i = 0; i < changes.fieldCount(); i++) {
                Bytes field = merged.find(changes.name(i));
                (field == null ? merged.add(changes.name(i)) : field).set(changes.value(i));
            }
            store(BinaryMemcacheOpcodes.SET, merged, reply.cas());
        }

        private void store(byte opcode, Row row, long version) {
            JsonRecords.write(row, value);
            server.store(this, opcode, encodedKey(), value, config.expiry(), version);
        }

        private Bytes encodedKey() {
            return storedKey(operation.table(), operation.key(), keyBytes);
        }

        private void end(Status status, @Nullable String cause) {
            if (cause == null) {
                server.answered.increment();
                operation.complete(status);
            } else {
                operation.fail(status, cause);
            }
            if (merges) {
                Queue<Exchange> inTurn = Objects.requireNonNull(updating.get(key));
                inTurn.remove();
                if (inTurn.isEmpty()) {
                    updating.remove(key);
                } else {
                    inTurn.element().start();
                }
            }
        }
    }

    private static Status statusOf(short refusal) {
        return switch (refusal) {
            case BinaryMemcacheResponseStatus.E2BIG, BinaryMemcacheResponseStatus.EINVA -> Status.BAD_REQUEST;
            case BinaryMemcacheResponseStatus.ENOMEM -> Status.SERVICE_UNAVAILABLE;
            case BinaryMemcacheResponseStatus.AUTH_ERROR -> Status.FORBIDDEN;
            default -> Status.ERROR;
        };
    }
}
