package io.reachbench.client.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.text.UserText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;

/**
 * Reads a trace's requests one by one, without allocating. A key may hold commas, so the columns after it are counted
 * from the end of the line. Every refusal is a {@link BadInputException} with the file, the line and the cause.
 */
final class TraceReader implements AutoCloseable {
    private static final String COLUMNS = "seconds, key, key bytes, value bytes, client id, operation, TTL";
    private static final Pattern HEADER = Pattern.compile(
            "(?i)[^,]*(time|sec|ts)[^,]*,[^,]*key[^,]*,[^,]*key[^,]*,[^,]*val[^,]*,[^,]*,[^,]*(op|command|cmd)[^,]*,[^,]*");
    private static final Pattern EMPTY_ROW = Pattern.compile("[,\"\\s]*");
    private static final int MAX_DIGITS = 18;
    private static final int MAX_QUOTED_CHARS = 80;

    /** The trace's operations, the commonest first. Every change but a delete writes the whole value. */
    private enum Verb {
        GET(Operation.Kind.READ),
        SET(Operation.Kind.UPDATE),
        GETS(Operation.Kind.READ),
        ADD(Operation.Kind.UPDATE),
        CAS(Operation.Kind.UPDATE),
        DELETE(Operation.Kind.DELETE),
        REPLACE(Operation.Kind.UPDATE),
        APPEND(Operation.Kind.UPDATE),
        PREPEND(Operation.Kind.UPDATE),
        INCR(Operation.Kind.UPDATE),
        DECR(Operation.Kind.UPDATE);

        static final Verb[] ALL = values();

        final Operation.Kind kind;

        Verb(Operation.Kind kind) {
            this.kind = kind;
        }
    }

    private final Path file;
    private final LineSplitter lines;
    private final byte[] bytes;
    private final Bytes key = new Bytes();
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final ByteBuffer undecoded;
    private final CharBuffer decoded = CharBuffer.allocate(LineSplitter.MAX_LINE_BYTES);
    private long left;
    private long seconds;
    private long valueBytes;
    private Operation.Kind kind = Operation.Kind.READ;

    // The field under examination is bytes[from, to).
    private int from;
    private int to;

    /** Reads no more than {@code limit} requests. */
    TraceReader(Path file, long limit) {
        this.file = file;
        left = limit;
        lines = new LineSplitter(TraceFile.open(file));
        bytes = lines.bytes;
        undecoded = ByteBuffer.wrap(bytes);
    }

    /** Moves to the next request, or returns false at the end. */
    boolean next() {
        try {
            while (left > 0 && lines.advance()) {
                if (parse()) {
                    left--;
                    return true;
                }
            }
            return false;
        } catch (IOException e) {
            throw new BadInputException(file + ":" + lines.number() + ": " + TraceFile.describe(e), e);
        }
    }

    /**
     * Moves to the next read that found a record which no earlier request had touched, so that a load must insert it.
     *
     * @param isNew notes a key, and says whether this is its first time
     */
    boolean nextPreexisting(Predicate<Bytes> isNew) {
        while (next()) {
            boolean read = kind == Operation.Kind.READ;
            boolean missed = read && valueBytes == 0;
            if (!missed && isNew.test(key) && read) {
                return true;
            }
        }
        return false;
    }

    long seconds() {
        return seconds;
    }

    Bytes key() {
        return key;
    }

    /** For a read, the size of what was found: 0 was a miss. */
    long valueBytes() {
        return valueBytes;
    }

    Operation.Kind kind() {
        return kind;
    }

    @Override
    public void close() {
        Uncheck.run(lines::close);
    }

    /** Returns false for a line that holds no request. Joined files have headers anywhere. */
    private boolean parse() {
        int start = lines.start();
        int end = lines.end();
        int first = start;
        while (first < end && bytes[first] != ',') {
            first++;
        }
        select(start, first);
        if (from == to || !isDigit(bytes[from])) {
            String line = new String(bytes, start, end - start, UTF_8).trim();
            if (EMPTY_ROW.matcher(line).matches() || HEADER.matcher(line).matches()) {
                return false;
            }
        }
        int ttl = commaBefore(end, first);
        int verb = commaBefore(ttl, first);
        int client = commaBefore(verb, first);
        int valueSize = commaBefore(client, first);
        int keySize = commaBefore(valueSize, first);
        seconds = wholeNumber(start, first, "seconds");
        kind = verb(verb + 1, ttl);
        valueBytes = wholeNumber(valueSize + 1, client, "value bytes");
        wholeNumber(keySize + 1, valueSize, "key bytes");
        wholeNumber(ttl + 1, end, "TTL");
        readKey(first + 1, keySize);
        return true;
    }

    private int commaBefore(int end, int first) {
        for (int at = end - 1; at > first; at--) {
            if (bytes[at] == ',') {
                return at;
            }
        }
        from = lines.start();
        to = lines.end();
        throw refusal("seven columns with commas between them (" + COLUMNS + ")");
    }

    private long wholeNumber(int start, int end, String column) {
        select(start, end);
        boolean valid = from < to && to - from <= MAX_DIGITS;
        long value = 0;
        for (int at = from; at < to; at++) {
            valid &= isDigit(bytes[at]);
            value = value * 10 + (bytes[at] - '0');
        }
        if (!valid) {
            throw refusal("a whole number as the " + column + " (the columns are " + COLUMNS + ")");
        }
        return value;
    }

    private Operation.Kind verb(int start, int end) {
        select(start, end);
        for (Verb verb : Verb.ALL) {
            if (fieldEquals(verb.name())) {
                return verb.kind;
            }
        }
        throw refusal("one of " + Arrays.toString(Verb.ALL).toLowerCase(Locale.ROOT) + " as the last column but one");
    }

    private boolean fieldEquals(String capitals) {
        boolean same = capitals.length() == to - from;
        for (int i = 0; same && i < capitals.length(); i++) {
            same = (bytes[from + i] & ~0x20) == capitals.charAt(i);
        }
        return same;
    }

    private void readKey(int start, int end) {
        boolean quoted = select(start, end);
        if (from == to) {
            throw refusal("a key");
        }
        if (!isDecodable()) {
            throw new BadInputException(file + ":" + lines.number() + ": " + UserText.NOT_UTF_8);
        }
        if (!quoted) {
            key.set(bytes, from, to - from);
            return;
        }
        key.clear();
        int at = from;
        while (at < to) {
            key.append(bytes[at]);
            at += bytes[at] == '"' && bytes[at + 1] == '"' ? 2 : 1;
        }
    }

    private boolean isDecodable() {
        int bits = 0;
        for (int at = from; at < to; at++) {
            bits |= bytes[at];
        }
        if (bits >= 0) {
            return true;
        }
        boolean valid = decoder.reset()
                .decode(undecoded.limit(to).position(from), decoded.clear(), true)
                .isUnderflow();
        for (int at = 0; at < decoded.position(); at++) {
            valid &= decoded.get(at) != UserText.UNDECODED;
        }
        return valid;
    }

    /** Makes a range the field, without the blanks and quotes around it. Returns whether it had quotes. */
    private boolean select(int start, int end) {
        from = start;
        to = end;
        while (from < to && isBlank(bytes[from])) {
            from++;
        }
        while (from < to && isBlank(bytes[to - 1])) {
            to--;
        }
        boolean quoted = to - from >= 2 && bytes[from] == '"' && bytes[to - 1] == '"';
        if (quoted) {
            from++;
            to--;
        }
        return quoted;
    }

    private BadInputException refusal(String expected) {
        UserText.requireDecoded(new String(bytes, from, to - from, UTF_8), file + ":" + lines.number());
        String found = new String(bytes, from, Math.min(to - from, MAX_QUOTED_CHARS), UTF_8)
                .replace("\t", "\\t")
                .replaceAll("\\p{C}", "?");
        return new BadInputException(file + ":" + lines.number() + ": expected " + expected + ", but found '" + found
                + (to - from > MAX_QUOTED_CHARS ? "...'" : "'"));
    }

    private static boolean isBlank(byte value) {
        return value == ' ' || value == '\t';
    }

    private static boolean isDigit(byte value) {
        return value >= '0' && value <= '9';
    }
}
