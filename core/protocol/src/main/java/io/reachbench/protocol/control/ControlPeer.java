package io.reachbench.protocol.control;

import io.reachbench.net.Address;
import io.reachbench.net.Clock;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Sends questions to one address and matches the answers, with a bounded number in flight. A question is repeated at
 * doubling intervals, up to {@value #MAX_BACKOFF} times the first, for as long as the owner keeps this object: a role
 * that is down is expected back. Owners bound what they queue, and commands bound how long they wait.
 */
public final class ControlPeer {
    private static final int MAX_BACKOFF = 4;

    private static final class Question<R> {
        final long id;
        final byte[] datagram;
        final Class<R> replyType;
        final Consumer<R> then;
        long interval;
        long due;

        Question(long id, byte[] datagram, Class<R> replyType, Consumer<R> then) {
            this.id = id;
            this.datagram = datagram;
            this.replyType = replyType;
            this.then = then;
        }

        void answer(Object reply) {
            then.accept(replyType.cast(reply));
        }
    }

    private final long address;
    private final int window;
    private final long retryNanos;
    private final Transport transport;
    private final Clock clock;
    private final Queue<Question<?>> waiting = new ArrayDeque<>();
    private final Map<Long, Question<?>> inFlight = new LinkedHashMap<>();
    private long lastId;
    private long nextRetry = Node.NEVER;
    private @Nullable String refusal;

    public ControlPeer(long address, int window, long retryNanos, Environment environment) {
        this.address = address;
        this.window = window;
        this.retryNanos = retryNanos;
        this.transport = environment.transport();
        this.clock = environment.clock();
        // Answers to an earlier owner of our address may still be on their way.
        this.lastId = environment.random().nextLong();
    }

    /** Returns the question's id. */
    public <R> long ask(Message message, Class<R> replyType, Consumer<R> then) {
        return ask(id -> MessageCodec.encode(id, message), replyType, then);
    }

    /** Asks in any format. {@code encode} is given the id that the answer must bear. */
    public <R> long ask(LongFunction<byte[]> encode, Class<R> replyType, Consumer<R> then) {
        lastId++;
        waiting.add(new Question<>(lastId, encode.apply(lastId), replyType, then));
        fillWindow();
        return lastId;
    }

    /** Stops asking a question. Its answer is ignored. */
    public void withdraw(long id) {
        if (inFlight.remove(id) == null) {
            waiting.removeIf(question -> question.id == id);
        }
        fillWindow();
    }

    /** Takes what came from this address. Returns whether it was about a question in flight. */
    public boolean answer(long id, Object reply) {
        Question<?> question = inFlight.get(id);
        if (question == null) {
            return false;
        }
        if (question.replyType.isInstance(reply)) {
            inFlight.remove(id);
            refusal = null;
            fillWindow();
            question.answer(reply);
        } else if (reply instanceof Message.Refused refused) {
            refusal = refused.cause();
        }
        return true;
    }

    /** Repeats the questions that are due, and returns when the next is. */
    public long tick(long now) {
        if (inFlight.isEmpty()) {
            nextRetry = Node.NEVER;
        } else if (now >= nextRetry) {
            nextRetry = Node.NEVER;
            for (Question<?> question : inFlight.values()) {
                if (now >= question.due) {
                    send(question, Math.min(2 * question.interval, MAX_BACKOFF * retryNanos), now);
                }
                nextRetry = Math.min(nextRetry, question.due);
            }
        }
        return nextRetry;
    }

    /** Whether the last thing that it answered was a refusal. */
    public boolean refuses() {
        return refusal != null;
    }

    /** What is wrong with this peer, to follow its name in a message, or null if it keeps up. */
    public @Nullable String problem() {
        if (refusal != null) {
            return "at " + Address.text(address) + " refuses: " + refusal;
        }
        boolean overdue = inFlight.values().stream().anyMatch(question -> question.interval > retryNanos);
        return overdue ? "at " + Address.text(address) + " does not answer" : null;
    }

    private void fillWindow() {
        while (inFlight.size() < window && !waiting.isEmpty()) {
            Question<?> question = waiting.remove();
            inFlight.put(question.id, question);
            send(question, retryNanos, clock.nanos());
            nextRetry = Math.min(nextRetry, question.due);
        }
    }

    private void send(Question<?> question, long interval, long now) {
        question.interval = interval;
        question.due = now + interval;
        transport.send(address, question.datagram, 0, question.datagram.length);
    }
}
