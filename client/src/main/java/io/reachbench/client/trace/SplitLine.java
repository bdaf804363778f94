package io.reachbench.client.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.TraceRow;
import io.reachbench.text.UserText;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A line cut into cells, without allocating. A cell in quotes may hold the separator, but not a line break. */
final class SplitLine implements TraceRow {
    private static final int MAX_DIGITS = 18;
    private static final int MAX_QUOTED_CHARS = 80;
    private static final Pattern ROUNDED_NUMBER = Pattern.compile("\\d([.,]\\d+)?E\\+\\d+");

    /** The commonest first. Every change but a delete writes the whole value. 28 and 2a are SCSI's codes, in block traces. */
    private static final List<Verb> VERBS = Stream.of(
                    verbs(Operation.Kind.READ, "get"),
                    verbs(Operation.Kind.UPDATE, "set"),
                    verbs(Operation.Kind.READ, "gets get_lease read r 28"),
                    verbs(
                            Operation.Kind.UPDATE,
                            "set_lease add cas replace append prepend incr decr put write w update insert 2a"),
                    verbs(Operation.Kind.DELETE, "delete del remove"))
            .flatMap(verbs -> verbs)
            .toList();

    private final int[] starts = new int[LineSplitter.MAX_LINE_BYTES + 2];
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final CharBuffer decoded = CharBuffer.allocate(LineSplitter.MAX_LINE_BYTES);
    private byte[] bytes = {};
    private int cells;

    // The text under examination is bytes[from, to).
    private int from;
    private int to;

    private record Verb(String word, Operation.Kind kind) {}

    private static Stream<Verb> verbs(Operation.Kind kind, String words) {
        return Stream.of(words.split(" ", -1)).map(word -> new Verb(word, kind));
    }

    void split(byte[] line, int start, int end, byte separator) {
        bytes = line;
        cells = 0;
        starts[0] = start;
        int at = start;
        while (at < end) {
            if (line[at] == separator) {
                starts[++cells] = at + 1;
            } else if (line[at] == '"') {
                at = afterQuotes(at, end, separator);
            }
            at++;
        }
        starts[++cells] = end + 1;
    }

    /** The closing quote of a cell that this one opens. If it opens none, it is an ordinary character. */
    private int afterQuotes(int quote, int end, byte separator) {
        select(starts[cells], quote);
        int at = quote + 1;
        while (from == to && at < end) {
            if (bytes[at] != '"') {
                at++;
            } else if (at + 1 < end && bytes[at + 1] == '"') {
                at += 2;
            } else {
                int after = at + 1;
                while (after < end && bytes[after] != separator && isBlank(bytes[after])) {
                    after++;
                }
                return after == end || bytes[after] == separator ? at : quote;
            }
        }
        return quote;
    }

    /** Spreadsheets pad every row to the widest. Keeps at least so many cells. */
    void dropEmptyCellsAtTheEnd(int kept) {
        while (cells > kept && isEmpty(cells - 1)) {
            cells--;
        }
    }

    private boolean isEmpty(int cell) {
        select(starts[cell], starts[cell + 1] - 1);
        return from == to;
    }

    /** The cells as a format takes a header's. Zero bytes stay, so that UTF-16 without its mark is no header. */
    List<String> names() {
        return IntStream.range(0, cells)
                .mapToObj(cell -> new String(bytes, starts[cell], starts[cell + 1] - 1 - starts[cell], UTF_8)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^a-z0-9\\x00]", ""))
                .toList();
    }

    @Override
    public int cells() {
        return cells;
    }

    @Override
    public boolean isNumber(int cell) {
        int end = endOfDigits(cell);
        boolean valid = end > from && end - from <= MAX_DIGITS && (end == to || bytes[end] == '.' || bytes[end] == ',');
        for (int at = end + 1; at < to; at++) {
            valid &= isDigit(bytes[at]);
        }
        return valid;
    }

    @Override
    public long truncated(int cell) {
        return number(endOfDigits(cell));
    }

    @Override
    public long wholeNumber(int cell, String what) {
        int end = endOfDigits(cell);
        // Programs write 120.0 for 120. More zeros could be a group of thousands.
        boolean whole = end == to || (end == to - 2 && bytes[end] == '.' && bytes[end + 1] == '0');
        if (!whole || from == end || end - from > MAX_DIGITS) {
            throw unexpected("a whole number as the " + what);
        }
        return number(end);
    }

    private int endOfDigits(int cell) {
        select(starts[cell], starts[cell + 1] - 1);
        int end = from;
        while (end < to && isDigit(bytes[end])) {
            end++;
        }
        return end;
    }

    private long number(int end) {
        long value = 0;
        for (int at = from; at < end; at++) {
            value = value * 10 + (bytes[at] - '0');
        }
        return value;
    }

    @Override
    public Operation.Kind operation(int cell, String what) {
        select(starts[cell], starts[cell + 1] - 1);
        for (int i = 0; i < VERBS.size(); i++) {
            if (isSelected(VERBS.get(i).word())) {
                return VERBS.get(i).kind();
            }
        }
        throw unexpected("one of " + VERBS.stream().map(Verb::word).toList() + " as the " + what);
    }

    private boolean isSelected(String word) {
        boolean same = word.length() == to - from;
        for (int i = 0; same && i < word.length(); i++) {
            same = Character.toLowerCase((char) bytes[from + i]) == word.charAt(i);
        }
        return same;
    }

    @Override
    public void key(int firstCell, int lastCell, Bytes key) {
        boolean quoted = select(starts[firstCell], starts[lastCell + 1] - 1);
        if (from == to) {
            throw unexpected("a key");
        } else if (!isDecodable()) {
            throw new IllegalArgumentException(UserText.NOT_UTF_8);
        } else if (to - from > 4
                && bytes[to - 3] == '+'
                && ROUNDED_NUMBER
                        .matcher(new String(bytes, from, to - from, UTF_8))
                        .matches()) {
            throw unexpected("a key that no spreadsheet has rounded as a number");
        } else if (!quoted) {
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
            bits |= bytes[at] - 1;
        }
        if (bits >= 0) {
            return true;
        }
        boolean valid = decoder.reset()
                .decode(ByteBuffer.wrap(bytes, from, to - from), decoded.clear(), true)
                .isUnderflow();
        for (int at = 0; at < decoded.position(); at++) {
            valid &= decoded.get(at) != UserText.UNDECODED && decoded.get(at) != 0;
        }
        return valid;
    }

    /** Selects a range, without the blanks and quotes around it. Returns whether it had quotes. */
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

    @Override
    public IllegalArgumentException refusal(String expected) {
        from = starts[0];
        to = starts[cells] - 1;
        return unexpected(expected);
    }

    private IllegalArgumentException unexpected(String expected) {
        if (!isDecodable()) {
            return new IllegalArgumentException(UserText.NOT_UTF_8);
        }
        String found = new String(bytes, from, Math.min(to - from, MAX_QUOTED_CHARS), UTF_8)
                .replace("\t", "\\t")
                .replaceAll("\\p{C}", "?");
        return new IllegalArgumentException(
                "expected " + expected + ", but found '" + found + (to - from > MAX_QUOTED_CHARS ? "...'" : "'"));
    }

    private static boolean isBlank(byte value) {
        return value == ' ' || value == '\t';
    }

    private static boolean isDigit(byte value) {
        return value >= '0' && value <= '9';
    }
}
