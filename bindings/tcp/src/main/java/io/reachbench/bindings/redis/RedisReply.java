package io.reachbench.bindings.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.reachbench.api.Bytes;
import io.reachbench.bindings.tcp.TcpOptions;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Parses what a server sends, and holds the latest reply. Its items are numbered from 0 in the order in which they
 * came, so an array's elements follow it. Whatever is wrong is thrown as an {@link IllegalArgumentException}.
 *
 * <p>Strings stay where they were received. Netty's {@code RedisDecoder} makes two messages of each, and takes longer
 * to read a record of ten fields than Redis takes to serve it.
 */
final class RedisReply {
    /** What an item takes beside its text. */
    private static final int ITEM_BYTES = 16;

    private static final int MAX_LINE_BYTES = 1 << 16;
    private static final int MAX_DIGITS = 18;

    private static final byte STRING = '$';
    private static final byte INTEGER = ':';
    private static final byte ARRAY = '*';
    private static final byte NULL = 0;

    private final Bytes received = new Bytes();

    /** Where the reply begins, and where its next item does. */
    private int start;

    private int next;

    private byte[] types = new byte[32];

    /** An integer's value, or the length of an array or a string. */
    private long[] numbers = new long[32];

    /** Where each string is, from the reply's start. */
    private int[] offsets = new int[32];

    private int items;
    private long missing;
    private @Nullable String error;

    /** Takes more of the stream. The latest reply is then gone. */
    void append(ByteBuf more) {
        if (missing == 0) {
            start = next;
        }
        int kept = received.length() - start;
        System.arraycopy(received.array(), start, received.array(), 0, start == 0 ? 0 : kept);
        next -= start;
        start = 0;
        int count = more.readableBytes();
        more.readBytes(received.resize(kept + count), kept, count);
    }

    /** Goes on to the next reply, and returns whether all of it has come. */
    boolean advance() {
        if (missing == 0) {
            start = next;
            missing = 1;
            items = 0;
            error = null;
        }
        while (missing > 0 && readItem()) {
            missing--;
        }
        return missing == 0;
    }

    @Nullable
    String error() {
        return error;
    }

    boolean isNull(int item) {
        return types[Objects.checkIndex(item, items)] == NULL;
    }

    long integer(int item) {
        return number(item, INTEGER);
    }

    /** The number of an array's elements. */
    int length(int item) {
        return (int) number(item, ARRAY);
    }

    /** The item that follows this one and all its elements. */
    int after(int item) {
        int following = item;
        for (long left = 1; left > 0; following++) {
            left += (types[following] == ARRAY ? numbers[following] : 0) - 1;
        }
        return following;
    }

    void copy(int item, Bytes into) {
        int length = (int) number(item, STRING);
        into.set(received.array(), start + offsets[item], length);
    }

    String string(int item) {
        int length = (int) number(item, STRING);
        return new String(received.array(), start + offsets[item], length, UTF_8);
    }

    /** Returns false, having taken nothing, if only a part of it has come. */
    private boolean readItem() {
        byte[] bytes = received.array();
        if (next < received.length() && "$*:+-".indexOf(bytes[next]) < 0) {
            throw notRedis();
        }
        int lineEnd = next + 1;
        while (lineEnd < received.length() && bytes[lineEnd] != '\r') {
            lineEnd++;
        }
        if (lineEnd - next > MAX_LINE_BYTES) {
            throw notRedis();
        }
        int end = lineEnd + 2;
        if (end > received.length()) {
            return false;
        }
        byte type = bytes[next];
        if (type == '+') {
            add(STRING, lineEnd - next - 1, next + 1);
        } else if (type == '-') {
            error = new String(bytes, next + 1, lineEnd - next - 1, UTF_8);
            add(NULL, 0, next);
        } else {
            long number = decimal(bytes, next + 1, lineEnd);
            if (type != INTEGER && number < 0) {
                type = NULL;
            } else if (type == ARRAY) {
                missing += number;
                requireRoom(end, Math.min(missing, Integer.MAX_VALUE) * ITEM_BYTES);
            } else if (type == STRING) {
                requireRoom(end, number);
                end += (int) number + 2;
                if (end > received.length()) {
                    return false;
                }
            }
            add(type, number, lineEnd + 2);
        }
        if (bytes[end - 2] != '\r' || bytes[end - 1] != '\n') {
            throw notRedis();
        }
        next = end;
        return true;
    }

    private static long decimal(byte[] bytes, int from, int to) {
        int first = bytes[from] == '-' ? from + 1 : from;
        if (first >= to || to - first > MAX_DIGITS) {
            throw notRedis();
        }
        long number = 0;
        for (int i = first; i < to; i++) {
            if (bytes[i] < '0' || bytes[i] > '9') {
                throw notRedis();
            }
            number = 10 * number + bytes[i] - '0';
        }
        return first == from ? number : -number;
    }

    private void add(byte type, long number, int position) {
        requireRoom(position, 0);
        if (items == types.length) {
            types = Arrays.copyOf(types, 2 * items);
            numbers = Arrays.copyOf(numbers, 2 * items);
            offsets = Arrays.copyOf(offsets, 2 * items);
        }
        types[items] = type;
        numbers[items] = number;
        offsets[items++] = position - start;
    }

    private long number(int item, byte expected) {
        if (item >= items || types[item] != expected) {
            throw new IllegalArgumentException("a reply does not have the form that its command has in Redis");
        }
        return numbers[item];
    }

    private void requireRoom(int position, long more) {
        if (position - start + more + (long) items * ITEM_BYTES > TcpOptions.MAX_REPLY_BYTES) {
            throw new IllegalArgumentException("a reply is larger than " + (TcpOptions.MAX_REPLY_BYTES >> 20) + " MB");
        }
    }

    private static IllegalArgumentException notRedis() {
        return new IllegalArgumentException("a reply is not in Redis's protocol");
    }
}
