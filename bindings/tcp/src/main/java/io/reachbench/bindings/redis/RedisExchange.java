package io.reachbench.bindings.redis;

import static io.reachbench.bindings.redis.RedisConnection.word;

import io.netty.buffer.ByteBuf;
import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The commands of one operation, which are those that YCSB's binding sends. It is used again for the next operation.
 *
 * <p>The index holds each key with its Java hash code as the score, so a scan's order is that of those codes. Its rows
 * therefore come without keys, as those of YCSB's binding do.
 */
final class RedisExchange {
    private static final Bytes INDEX = Bytes.of("_indices");

    /** The most reads that one scan has outstanding. */
    private static final int SCAN_PAGE = 1000;

    private enum Verb {
        READ,
        WRITE,
        DELETE,
        ADD_TO_INDEX,
        REMOVE_FROM_INDEX,
        READ_INDEX,
        READ_FOR_SCAN
    }

    private final RedisRouter router;
    private final Consumer<RedisExchange> ended;
    private final List<Step> steps = new ArrayList<>();
    private Operation operation;
    private int outstanding;
    private Status status = Status.OK;
    private @Nullable String cause;
    private int scanned;
    private boolean scanGoesOn;

    RedisExchange(RedisRouter router, Operation first, Consumer<RedisExchange> ended) {
        this.router = router;
        this.ended = ended;
        operation = first;
    }

    void start(Operation next) {
        operation = next;
        status = Status.OK;
        cause = null;
        scanned = 0;
        scanGoesOn = false;
        switch (next.kind()) {
            case READ -> send(0, Verb.READ);
            case UPDATE -> send(0, Verb.WRITE);
            case SCAN -> send(0, Verb.READ_INDEX);
            case INSERT -> {
                send(0, Verb.WRITE);
                send(1, Verb.ADD_TO_INDEX);
            }
            case DELETE -> {
                send(0, Verb.DELETE);
                send(1, Verb.REMOVE_FROM_INDEX);
            }
        }
    }

    private void send(int number, Verb verb) {
        Step step = step(number);
        step.verb = verb;
        outstanding++;
        step.send();
    }

    private Step step(int number) {
        if (number == steps.size()) {
            steps.add(new Step());
        }
        return steps.get(number);
    }

    private void stepEnded() {
        if (--outstanding > 0) {
            return;
        }
        if (scanGoesOn && cause == null) {
            send(0, Verb.READ_INDEX);
            return;
        }
        if (cause == null) {
            operation.complete(status);
        } else {
            operation.fail(status, cause);
        }
        ended.accept(this);
    }

    private String score() {
        return Integer.toString(operation.key().toString().hashCode());
    }

    private int pageLength() {
        return Math.min(SCAN_PAGE, operation.scanLength() - scanned);
    }

    private void readPage(RedisReply keys) {
        int count = Math.min(keys.length(0), pageLength());
        scanGoesOn = count == SCAN_PAGE && scanned + count < operation.scanLength();
        scanned += count;
        for (int item = 1; item <= count; item++) {
            keys.copy(item, step(item).scannedKey);
            send(item, Verb.READ_FOR_SCAN);
        }
    }

    /** Adds the record to the results. Redis answers for a missing one as for one without fields. */
    private boolean addRecord(RedisReply reply) {
        List<String> wanted = operation.wantedFields();
        int stride = wanted.isEmpty() ? 2 : 1;
        Row row = null;
        for (int item = stride; item <= reply.length(0); item += stride) {
            if (!reply.isNull(item)) {
                row = row == null ? operation.addResult() : row;
                reply.copy(item, row.add(wanted.isEmpty() ? reply.string(item - 1) : wanted.get(item - 1)));
            }
        }
        return row != null;
    }

    private final class Step extends RedisRouter.Command {
        private final Bytes scannedKey = new Bytes();
        private Verb verb = Verb.READ;

        Step() {
            router.super();
        }

        @Override
        Bytes key() {
            return switch (verb) {
                case READ, WRITE, DELETE -> operation.key();
                case ADD_TO_INDEX, REMOVE_FROM_INDEX, READ_INDEX -> INDEX;
                case READ_FOR_SCAN -> scannedKey;
            };
        }

        @Override
        void writeTo(RedisConnection server) {
            switch (verb) {
                case READ, READ_FOR_SCAN -> {
                    List<String> wanted = operation.wantedFields();
                    ByteBuf out = begin(server, wanted.isEmpty() ? "HGETALL" : "HMGET", wanted.size());
                    for (int i = 0; i < wanted.size(); i++) {
                        word(out, wanted.get(i));
                    }
                }
                case WRITE -> {
                    Row row = operation.row();
                    ByteBuf out = begin(server, "HMSET", 2 * row.fieldCount());
                    for (int i = 0; i < row.fieldCount(); i++) {
                        word(out, row.name(i));
                        word(out, row.value(i));
                    }
                }
                case DELETE -> begin(server, "DEL", 0);
                case ADD_TO_INDEX -> {
                    ByteBuf out = begin(server, "ZADD", 2);
                    word(out, score());
                    word(out, operation.key());
                }
                case REMOVE_FROM_INDEX -> word(begin(server, "ZREM", 1), operation.key());
                case READ_INDEX ->
                    server.send(
                            this,
                            "ZRANGEBYSCORE",
                            INDEX.toString(),
                            score(),
                            "+inf",
                            "LIMIT",
                            "" + scanned,
                            "" + pageLength());
            }
        }

        @Override
        void onAnswer(RedisConnection from, RedisReply reply) {
            boolean found = true;
            switch (verb) {
                case READ -> {
                    found = addRecord(reply);
                    if (found) {
                        operation.result(0).key().set(key());
                    }
                }
                case DELETE -> found = reply.integer(0) > 0;
                case READ_INDEX -> readPage(reply);
                // A key is in the index a little before or after its record.
                case READ_FOR_SCAN -> addRecord(reply);
                case WRITE, ADD_TO_INDEX, REMOVE_FROM_INDEX -> {}
            }
            if (!found && cause == null) {
                status = Status.NOT_FOUND;
            }
            if (this == steps.get(0) && !scanGoesOn) {
                from.answered.increment();
            }
            stepEnded();
        }

        @Override
        void onRefusal(Status outcome, String why) {
            status = outcome;
            cause = why;
            stepEnded();
        }

        private ByteBuf begin(RedisConnection server, String name, int wordsAfterKey) {
            ByteBuf out = server.command(this, name, 1 + wordsAfterKey);
            word(out, key());
            return out;
        }
    }
}
