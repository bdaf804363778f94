package io.reachbench.harness.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.config.OutputSettings;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.text.FileErrors;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Digests of what a run depends on beside its properties: the files that they name, and the code. */
final class InputDigests {
    static final String BUILD = "the build";

    /** A larger file, as a trace may be, is known by its size and the time of its last change. */
    private static final long MAX_READ_BYTES = 16 << 20;

    /** A cluster makes this file itself, and its content is a secret. */
    private static final String TOKEN_FILE = "token.file";

    /** It also finds those in comments and in branches that are off, which costs only a needless refusal. */
    private static final Pattern INCLUDE = Pattern.compile("include[^\"<\\w;]*+[\"<]([^\">\\r\\n]++)[\">]");

    private static final Pattern CODE = Pattern.compile("\\.(class|p4|properties|xml)$");

    private InputDigests() {}

    /** Of ReachBench's own classes and libraries, and of the user's class path. */
    static SortedMap<String, String> ofCode(List<Path> userClassPath) {
        SortedMap<String, String> digests = new TreeMap<>();
        digests.put(
                BUILD,
                ofClassPath(Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                        .filter(entry -> !entry.isEmpty())
                        .map(Path::of)
                        .toList()));
        if (!userClassPath.isEmpty()) {
            digests.put("-cp", ofClassPath(userClassPath));
        }
        return digests;
    }

    /** The files that the trial reads. One that the binding reads, such as a P4 program, may include others. */
    static List<Path> namedBy(Trial trial) {
        List<Setting<?>> ofBinding = trial.binding().settings();
        return trial.declaredSettings().stream()
                .filter(setting ->
                        !OutputSettings.ALL.contains(setting) && !setting.name().equals(TOKEN_FILE))
                // Its properties are in the fingerprint already, and without their secrets.
                .filter(setting -> !setting.equals(ExperimentSettings.WORKLOAD))
                .flatMap(setting -> Catalog.pathIn(trial.settings().get(setting)).filter(Files::isRegularFile).stream()
                        .flatMap(file -> ofBinding.contains(setting) ? withIncludes(file).stream() : Stream.of(file)))
                .toList();
    }

    static String of(Path file) {
        try {
            long size = Files.size(file);
            return size > MAX_READ_BYTES
                    ? of(size + " " + Files.getLastModifiedTime(file))
                    : UUID.nameUUIDFromBytes(Files.readAllBytes(file)).toString();
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    static String of(CharSequence text) {
        return UUID.nameUUIDFromBytes(text.toString().getBytes(UTF_8)).toString();
    }

    /** An included file that is not beside its includer is a bundled one, and so a part of the build. */
    private static List<Path> withIncludes(Path program) {
        List<Path> files = new ArrayList<>();
        Set<Path> seen = new HashSet<>();
        Queue<Path> left = new ArrayDeque<>(List.of(program));
        while (!left.isEmpty()) {
            Path file = left.remove();
            try {
                if (Files.isRegularFile(file) && seen.add(file.toRealPath())) {
                    files.add(file);
                    String text = Files.size(file) > MAX_READ_BYTES ? "" : new String(Files.readAllBytes(file), UTF_8);
                    INCLUDE.matcher(text)
                            .results()
                            .forEach(include -> sibling(file, include.group(1)).ifPresent(left::add));
                }
            } catch (IOException e) {
                throw unreadable(file, e);
            }
        }
        return files;
    }

    private static Optional<Path> sibling(Path file, String name) {
        try {
            return Optional.of(file.resolveSibling(name));
        } catch (InvalidPathException notAFile) {
            return Optional.empty();
        }
    }

    /** By content alone, so that building the same source again changes nothing. */
    private static String ofClassPath(List<Path> entries) {
        StringBuilder all = new StringBuilder();
        for (Path entry : entries) {
            try {
                if (Files.isDirectory(entry)) {
                    // With -cp . the results themselves are in there.
                    try (Stream<Path> tree = Files.walk(entry)) {
                        tree.filter(file -> CODE.matcher(file.toString()).find() && Files.isRegularFile(file))
                                .sorted()
                                .forEach(file ->
                                        all.append(entry.relativize(file)).append(of(file)));
                    }
                } else if (Files.isRegularFile(entry)) {
                    try (ZipFile jar = new ZipFile(entry.toFile())) {
                        jar.stream()
                                .sorted(Comparator.comparing(ZipEntry::getName))
                                .forEach(member -> all.append(member.getName()).append(member.getCrc()));
                    } catch (ZipException notAJar) {
                        all.append(of(entry));
                    }
                }
            } catch (UncheckedIOException e) {
                throw unreadable(entry, Objects.requireNonNull(e.getCause()));
            } catch (IOException e) {
                throw unreadable(entry, e);
            }
        }
        return of(all);
    }

    private static BadInputException unreadable(Path file, IOException e) {
        return new BadInputException("cannot read " + file + ": " + FileErrors.reason(e), e);
    }
}
