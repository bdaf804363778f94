package io.reachbench.client.trace;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.api.TraceFormat;
import io.reachbench.client.trace.format.CsvFormat;
import io.reachbench.client.trace.format.MetaFormat;
import io.reachbench.client.trace.format.OracleGeneralFormat;
import io.reachbench.client.trace.format.TwitterFormat;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The formats that this process knows, in the order in which they are tried. */
public final class TraceFormats {
    private static final List<TraceFormat> BUILT_IN =
            List.of(new TwitterFormat(), new MetaFormat(), new OracleGeneralFormat(), new CsvFormat());

    private static volatile List<TraceFormat> known = BUILT_IN;

    private TraceFormats() {}

    /** Puts those of {@code -cp} before the built-in ones, in place of any that were there. */
    public static void install(List<TraceFormat> plugins) {
        known = Stream.concat(plugins.stream(), BUILT_IN.stream()).toList();
    }

    static List<TraceFormat> all() {
        return known;
    }

    /** The one that the user named, or else the binary one that the file's name holds. A text file's header decides. */
    static Optional<TraceFormat> chosen(Settings settings, Path file) {
        String named = settings.get(TraceSettings.FORMAT).toLowerCase(Locale.ROOT);
        if (named.isEmpty()) {
            String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
            return known.stream()
                    .filter(format -> format instanceof TraceFormat.Binary
                            && name.contains(format.name())
                            && !name.contains(".csv"))
                    .findFirst();
        }
        return Optional.of(known.stream()
                .filter(format -> format.name().equals(named))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        settings.describe(TraceSettings.FORMAT) + ": expected one of " + names())));
    }

    static String names() {
        return known.stream().map(TraceFormat::name).collect(Collectors.joining(", "));
    }
}
