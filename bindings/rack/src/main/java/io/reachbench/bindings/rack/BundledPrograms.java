package io.reachbench.bindings.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.bmv2.Bmv2Program;
import io.reachbench.p4.compiler.CompiledProgram;
import io.reachbench.p4.compiler.P4Compiler;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The files of {@code switch-p4/programs}. A user's program may include them without having copies. */
public final class BundledPrograms {
    private static final String DIRECTORY = "/io/reachbench/p4/programs/";
    private static final Pattern INCLUDE = Pattern.compile("(?m)^#include \"(.+)\"");
    private static final int MAX_COMPILED = 16;
    private static final Map<Map.Entry<String, Map<String, String>>, CompiledProgram> COMPILED = new HashMap<>();

    private BundledPrograms() {}

    /** Compiles a user's file. A bare name such as {@code farreach.p4} that is no file means the bundled program. */
    public static CompiledProgram compile(Path file, Map<String, String> defines) {
        return !Files.exists(file) && source(file.toString()).isPresent()
                ? compileBundled(file.toString(), defines)
                : kept(
                        P4Compiler.expand(file, defines, BundledPrograms::source),
                        defines,
                        () -> P4Compiler.compile(file, defines, BundledPrograms::source));
    }

    public static CompiledProgram compileBundled(String file, Map<String, String> defines) {
        return kept(
                file,
                defines,
                () -> P4Compiler.compile(file, source(file).orElseThrow(), defines, BundledPrograms::source));
    }

    /** Recent programs are kept, so that the runs of a comparison share one class and the JIT compiler's work on it. */
    private static synchronized CompiledProgram kept(
            String identity, Map<String, String> defines, Supplier<CompiledProgram> compiler) {
        if (COMPILED.size() == MAX_COMPILED) {
            COMPILED.clear();
        }
        return COMPILED.computeIfAbsent(Map.entry(identity, Map.copyOf(defines)), unused -> compiler.get());
    }

    /** As {@link #compile}, with p4c. */
    public static Bmv2Program compileForBmv2(Path file, Map<String, String> defines) {
        if (Files.isRegularFile(file)) {
            return Bmv2Program.compile(file.toAbsolutePath().toString(), defines, all());
        } else if (source(file.toString()).isEmpty()) {
            throw new BadInputException(file + ": there is no such file");
        }
        return compileBundledForBmv2(file.toString(), defines);
    }

    static Bmv2Program compileBundledForBmv2(String file, Map<String, String> defines) {
        return Bmv2Program.compile(file, defines, all());
    }

    /** The three programs and all that they include, by name. */
    private static Map<String, String> all() {
        Map<String, String> files = new HashMap<>();
        Queue<String> wanted = new ArrayDeque<>(List.of("nocache.p4", "netcache.p4", "farreach.p4"));
        while (!wanted.isEmpty()) {
            String file = wanted.remove();
            if (!files.containsKey(file)) {
                String text = source(file).orElseThrow();
                files.put(file, text);
                INCLUDE.matcher(text).results().forEach(include -> wanted.add(include.group(1)));
            }
        }
        return files;
    }

    /** The text of a file such as {@code farreach.p4}, if there is one. */
    public static Optional<String> source(String file) {
        if (!file.matches("\\w+\\.p4")) {
            return Optional.empty();
        }
        try (InputStream in = BundledPrograms.class.getResourceAsStream(DIRECTORY + file)) {
            return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
