package io.reachbench.net.fragment;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.reachbench.api.Bytes;
import io.reachbench.net.Node;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PartialMessagesTest {
    private static final int PIECE = 1000;
    private final Fragment fragment = new Fragment(false);
    private long now;
    private int dropped;
    private final PartialMessages partials = new PartialMessages(() -> now, () -> dropped++);

    @Property(seed = "1", tries = 50)
    void interleavedMessagesAreKeptApart(@ForAll long seed) {
        Random random = new Random(seed);
        byte[][] messages = new byte[20][];
        List<int[]> pieces = new ArrayList<>();
        for (int key = 0; key < messages.length; key++) {
            messages[key] = new byte[random.nextInt(5 * PIECE)];
            random.nextBytes(messages[key]);
            for (int index = 0; index < Fragment.count(messages[key].length, PIECE); index++) {
                pieces.add(new int[] {key, index});
            }
        }
        Collections.shuffle(pieces, random);
        byte[][] joined = new byte[messages.length][];
        for (int[] piece : pieces) {
            Bytes whole = add(piece[0], messages[piece[0]], piece[1]);
            joined[piece[0]] = whole == null ? null : whole.toArray();
        }
        assertThat(joined).isDeepEqualTo(messages);
        assertThat(partials.trim()).isEqualTo(Node.NEVER);
    }

    @Test
    void theMessageThatHasBeenIdleLongestIsDroppedFirst() {
        byte[] message = new byte[3 * PIECE];
        add(1, message, 0);
        add(2, message, 0);
        now = 5;
        add(1, message, 1);
        now = PartialMessages.MAX_IDLE_NANOS;
        assertThat(partials.trim()).isEqualTo(now + 5);
        assertThat(dropped).isOne();
        assertThat(add(1, message, 2)).isNotNull();
    }

    @Test
    void manySmallMessagesStayWithinTheLimit() {
        byte[] message = new byte[2 * PIECE];
        for (int key = 0; key < 20_000; key++) {
            add(key, message, 0);
        }
        assertThat(20_000 - dropped).isBetween(4096, PartialMessages.MAX_BYTES / message.length);
    }

    @Test
    void oneMessageAfterAnotherAllocatesNothing() {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        byte[] message = new byte[3 * PIECE];
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int piece = 0; piece < 300_000; piece++) {
            add(piece / 3, message, piece % 3);
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(300_000);
    }

    private Bytes add(long key, byte[] message, int index) {
        return partials.add(key, fragment.of(key, message.length, 0, PIECE).piece(index, message, index * PIECE));
    }
}
