package io.reachbench.client.trace;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.api.TraceFormat;
import io.reachbench.api.TraceRequest;
import io.reachbench.client.workload.WorkloadSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;

/** Reads a trace's requests one by one, without allocating. Every refusal is a {@link BadInputException} with the position. */
final class TraceReader implements AutoCloseable {
    private static final int MAX_KEY_BYTES = 4096;
    private static final long MAX_COUNT = 1_000_000_000;

    /** It is rare in keys, so padding makes no two alike, as a digit would. */
    private static final byte PADDING = '~';

    private final Path file;
    private final RequestSource source;
    private final TraceRequest request = new TraceRequest();
    private final long defaultValueBytes;
    private long left;
    private long repeatsLeft;

    /** Reads no more than {@code limit} requests of the trace that the settings name. */
    TraceReader(Settings settings, long limit) {
        file = settings.get(TraceSettings.FILE).orElseThrow();
        left = limit;
        defaultValueBytes = settings.get(WorkloadSettings.FIELD_LENGTH);
        Optional<TraceFormat> chosen = TraceFormats.chosen(settings, file);
        if (chosen.orElse(null) instanceof TraceFormat.Binary binary) {
            source = new BinaryRecords(TraceFile.open(file, false), binary);
        } else {
            List<TraceFormat.Text> formats = chosen.map(List::of).orElseGet(TraceFormats::all).stream()
                    .filter(TraceFormat.Text.class::isInstance)
                    .map(TraceFormat.Text.class::cast)
                    .toList();
            if (formats.isEmpty()) {
                throw new BadInputException(
                        settings.describe(TraceSettings.FORMAT) + ": the plug-in is neither Text nor Binary");
            }
            source = new TextRows(TraceFile.open(file, true), formats);
        }
    }

    /** Moves to the next request, or returns false at the end. */
    boolean next() {
        if (left == 0) {
            return false;
        }
        try {
            while (repeatsLeft == 0) {
                request.reset();
                if (!source.next(request)) {
                    return false;
                }
                accept();
            }
        } catch (IOException e) {
            throw refusal(TraceFile.describe(e), e);
        } catch (IllegalArgumentException e) {
            throw refusal(String.valueOf(e.getMessage()), e);
        } catch (RuntimeException e) {
            throw refusal("the format " + formatName() + " failed: " + e, e);
        }
        repeatsLeft--;
        left--;
        return true;
    }

    private void accept() {
        if (request.count < 0 || request.count > MAX_COUNT) {
            throw new IllegalArgumentException(
                    "a row may stand for up to " + MAX_COUNT + " requests, not " + request.count);
        } else if (request.keyBytes > MAX_KEY_BYTES) {
            throw new IllegalArgumentException(
                    "a key may have up to " + MAX_KEY_BYTES + " bytes, not " + request.keyBytes);
        }
        int length = request.key.length();
        if (length < request.keyBytes) {
            Arrays.fill(request.key.resize((int) request.keyBytes), length, (int) request.keyBytes, PADDING);
        }
        repeatsLeft = request.count;
    }

    /** Passes over so many requests, and returns this reader. */
    TraceReader skip(long requests) {
        for (long skipped = 0; skipped < requests && next(); skipped++) {
            // Only the position counts.
        }
        return this;
    }

    /** Throws if the trace gives none. */
    long seconds() {
        if (request.seconds == TraceRequest.UNKNOWN) {
            throw new BadInputException(
                    file + source.position() + ": trace.speed needs a time in seconds, and this request has none");
        }
        return request.seconds;
    }

    Bytes key() {
        return request.key;
    }

    /** For a read, the size of what was found: 0 was a miss. */
    long valueBytes() {
        return hasValueBytes() ? request.valueBytes : defaultValueBytes;
    }

    boolean hasValueBytes() {
        return request.valueBytes != TraceRequest.UNKNOWN;
    }

    Operation.Kind kind() {
        return request.kind;
    }

    /** Whether it is a read that found its record. */
    boolean found() {
        return request.kind == Operation.Kind.READ && valueBytes() > 0;
    }

    boolean missed() {
        return request.kind == Operation.Kind.READ && !found();
    }

    String formatName() {
        return source.format().name();
    }

    @Override
    public void close() {
        Uncheck.run(source::close);
    }

    private BadInputException refusal(String cause, Exception e) {
        return new BadInputException(file + source.position() + ": " + cause, e);
    }
}
