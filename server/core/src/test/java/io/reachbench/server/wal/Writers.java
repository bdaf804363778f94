package io.reachbench.server.wal;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.function.IntConsumer;

/** The load of the crash tests. Commit n of a writer stores its record n and n as its count, and may remove an
 * earlier record. */
final class Writers {
    static final int COUNT = 3;

    private static final int IN_FLIGHT = 4;

    /** Every third record is removed, so many commits later. */
    private static final int LIFETIME = 5;

    private record Started(int number, long ticket) {}

    private Writers() {}

    /** Goes on where the writer left off, until the engine fails or {@code commits} are acknowledged. */
    static void write(Engine engine, int writer, int commits, IntConsumer acknowledged) {
        ArrayDeque<Started> inFlight = new ArrayDeque<>();
        Semaphore ended = new Semaphore(0);
        int next = count(engine, writer);
        int end = next + commits;
        while (next < end || !inFlight.isEmpty()) {
            if (!inFlight.isEmpty() && engine.isCommitted(inFlight.getFirst().ticket())) {
                acknowledged.accept(inFlight.removeFirst().number());
            } else if (next < end && inFlight.size() < IN_FLIGHT) {
                next++;
                engine.put(key(writer, next), value(writer, next));
                if (isRemoved(next - LIFETIME, next)) {
                    assertThat(engine.remove(key(writer, next - LIFETIME))).isTrue();
                }
                engine.put(Bytes.of("count" + writer), Bytes.of(Integer.toString(next)));
                inFlight.add(new Started(next, engine.startCommit(ended::release)));
            } else {
                ended.acquireUninterruptibly();
            }
        }
    }

    /** Checks that the writer's commits are whole, have no holes, and reach at least to {@code acknowledged}. */
    static int assertHolds(Engine engine, int writer, int acknowledged) {
        int count = count(engine, writer);
        assertThat(count).as("commits of writer %d", writer).isGreaterThanOrEqualTo(acknowledged);
        Bytes value = new Bytes();
        for (int number = 1; number <= count; number++) {
            boolean found = engine.get(key(writer, number), value);
            assertThat(isRemoved(number, count) ? !found : found && value.compare(value(writer, number)) == 0)
                    .as("record %d of writer %d", number, writer)
                    .isTrue();
        }
        assertThat(engine.get(key(writer, count + 1), value))
                .as("half a commit")
                .isFalse();
        return count;
    }

    private static boolean isRemoved(int number, int commits) {
        return number % 3 == 0 && number + LIFETIME <= commits;
    }

    private static int count(Engine engine, int writer) {
        Bytes value = new Bytes();
        return engine.get(Bytes.of("count" + writer), value) ? Integer.parseInt(value.toString()) : 0;
    }

    private static Bytes key(int writer, int number) {
        return Bytes.of("record" + writer + "/" + number);
    }

    /** Most fit a block, some span several, and a few are larger than the tests' segments. */
    private static Bytes value(int writer, int number) {
        Random random = new Random(1_000_003L * number + writer);
        int kind = random.nextInt(50);
        byte[] bytes = new byte[random.nextInt(kind == 0 ? 40_000 : kind < 15 ? 9000 : 200)];
        Arrays.fill(bytes, (byte) (1 + random.nextInt(255)));
        return new Bytes().set(bytes);
    }
}
