package io.reachbench.client.trace;

import io.reachbench.api.Bytes;
import io.reachbench.api.TraceFormat;
import io.reachbench.api.TraceRequest;
import io.reachbench.api.TraceRow;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a text trace. Its first lines decide the format and the separator. Empty rows are passed over, and so are
 * a title above the header, and the headers of files that were joined.
 */
final class TextRows implements RequestSource {
    private static final int MAX_TITLE_LINES = 10;
    private static final byte[] SEPARATORS = {',', ';', '\t'};
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

    private final LineSplitter lines;
    private final List<TraceFormat.Text> formats;
    private final SplitLine row = new SplitLine();
    private @Nullable Layout layout;
    private int start;
    private long refusedLine;

    /** @param header its line, which is empty if there is none */
    private record Layout(
            TraceFormat.Text format, TraceFormat.Parser<TraceRow> parser, byte separator, int width, Bytes header) {}

    private record Line(long number, Bytes text) {}

    /** If there are several {@code formats}, only a header that is typical of one counts. */
    TextRows(InputStream in, List<TraceFormat.Text> formats) {
        lines = new LineSplitter(in);
        this.formats = formats;
    }

    @Override
    public boolean next(TraceRequest request) throws IOException {
        while (advance()) {
            Layout known = layout;
            if (known == null) {
                if (findLayout(request)) {
                    return true;
                }
            } else if (!Arrays.equals(
                    lines.bytes,
                    start,
                    lines.end(),
                    known.header().array(),
                    0,
                    known.header().length())) {
                try {
                    parse(known, lines.bytes, start, lines.end(), request);
                    return true;
                } catch (IllegalArgumentException e) {
                    layout = asHeader(line(), List.of(known.format())).orElseThrow(() -> e);
                }
            }
        }
        return false;
    }

    /** Moves to the next line that holds anything. */
    private boolean advance() throws IOException {
        while (lines.advance()) {
            start = lines.start();
            if (lines.end() - start >= 3
                    && lines.bytes[start] == BYTE_ORDER_MARK[0]
                    && Arrays.equals(lines.bytes, start, start + 3, BYTE_ORDER_MARK, 0, 3)) {
                start += 3;
            }
            for (int at = start; at < lines.end(); at++) {
                if (",; \t\"".indexOf(lines.bytes[at]) < 0) {
                    return true;
                }
            }
        }
        return false;
    }

    private Line line() {
        Bytes text = new Bytes();
        text.set(lines.bytes, start, lines.end() - start);
        return new Line(lines.number(), text);
    }

    private void parse(Layout by, byte[] bytes, int from, int to, TraceRequest request) {
        row.split(bytes, from, to, by.separator());
        row.dropEmptyCellsAtTheEnd(by.width());
        request.reset();
        by.parser().parse(row, request);
    }

    private Optional<IllegalArgumentException> refusal(Layout by, Line line, TraceRequest request) {
        try {
            parse(by, line.text().array(), 0, line.text().length(), request);
            return Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.of(e);
        }
    }

    /** Returns true if the first line was a request already. */
    private boolean findLayout(TraceRequest request) throws IOException {
        Line first = line();
        List<Layout> headerless = headerless();
        layout = headerless.stream()
                .filter(candidate -> refusal(candidate, first, request).isEmpty())
                .findFirst()
                .orElse(null);
        if (layout != null) {
            return true;
        }
        List<Line> title = new ArrayList<>();
        do {
            Optional<Layout> found = asHeader(line(), formats);
            if (found.isPresent()) {
                title.forEach(above -> requireNoRequest(above, found.get(), request));
                layout = found.get();
                return false;
            }
            title.add(line());
        } while (title.size() <= MAX_TITLE_LINES && advance());
        refusedLine = first.number();
        boolean looksLikeData = first.text().toString().matches("(?s)[\\s\"]*\\d+[\\s\"]*[,;\\t].*");
        Optional<Layout> closest = headerless.stream()
                .filter(any -> looksLikeData)
                .max(Comparator.comparingInt(candidate -> cells(first, candidate.separator())));
        row.split(first.text().array(), 0, first.text().length(), SEPARATORS[0]);
        throw closest.flatMap(candidate -> refusal(candidate, first, request))
                .orElseGet(
                        () -> row.refusal(
                                formats.size() == 1
                                        ? "a header of the format "
                                                + formats.get(0).name()
                                        : "a header with a column named key, or a row of Twitter's format (set trace.format for a binary file)"));
    }

    private int cells(Line line, byte separator) {
        row.split(line.text().array(), 0, line.text().length(), separator);
        return row.cells();
    }

    private void requireNoRequest(Line above, Layout found, TraceRequest request) {
        if (refusal(found, above, request).isEmpty()) {
            refusedLine = above.number();
            throw new IllegalArgumentException(
                    "this could be a request or a title, since the header comes later, in line " + lines.number());
        }
    }

    private List<Layout> headerless() {
        List<Layout> layouts = new ArrayList<>();
        for (TraceFormat.Text format : formats) {
            for (byte separator : SEPARATORS) {
                format.withoutHeader()
                        .ifPresent(parser -> layouts.add(new Layout(format, parser, separator, 0, new Bytes())));
            }
        }
        return layouts;
    }

    /** The separator that gives the most named columns is tried, so that a tab used as padding is not taken for one. */
    private Optional<Layout> asHeader(Line line, List<TraceFormat.Text> candidates) {
        byte separator = SEPARATORS[0];
        List<String> columns = List.of();
        for (byte each : SEPARATORS) {
            row.split(line.text().array(), 0, line.text().length(), each);
            row.dropEmptyCellsAtTheEnd(0);
            if (named(row.names()) > named(columns)) {
                separator = each;
                columns = row.names();
            }
        }
        for (TraceFormat.Text format : candidates) {
            Optional<TraceFormat.Parser<TraceRow>> parser = format.withHeader(columns);
            if (parser.isPresent() && (candidates.size() == 1 || format.isTypical(columns))) {
                return Optional.of(new Layout(format, parser.get(), separator, columns.size(), line.text()));
            }
        }
        return Optional.empty();
    }

    private static long named(List<String> columns) {
        return columns.stream().filter(name -> !name.isEmpty()).count();
    }

    @Override
    public String position() {
        return ":" + (refusedLine > 0 ? refusedLine : lines.number());
    }

    @Override
    public TraceFormat format() {
        return layout == null ? formats.get(0) : layout.format();
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }
}
