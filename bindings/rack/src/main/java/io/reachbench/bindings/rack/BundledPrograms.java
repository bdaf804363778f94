package io.reachbench.bindings.rack;

import io.reachbench.p4.compiler.CompiledProgram;
import io.reachbench.p4.compiler.P4Compiler;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The files of {@code switch-p4/programs}. A user's program may include them without having copies. */
public final class BundledPrograms {
    private static final int MAX_COMPILED = 16;
    private static final Map<Map.Entry<String, Map<String, String>>, CompiledProgram> COMPILED = new HashMap<>();

    private BundledPrograms() {}

    /** Compiles a user's file. A bare name such as {@code farreach.p4} that is no file means the bundled program. */
    public static CompiledProgram compile(Path file, Map<String, String> defines) {
        return !Files.exists(file) && source(file.toString()).isPresent()
                ? compileBundled(file.toString(), defines)
                : P4Compiler.compile(file, defines, BundledPrograms::source);
    }

    /** Recent programs are kept, so that the runs of a comparison share one class and the JIT compiler's work on it. */
    public static synchronized CompiledProgram compileBundled(String file, Map<String, String> defines) {
        if (COMPILED.size() == MAX_COMPILED) {
            COMPILED.clear();
        }
        return COMPILED.computeIfAbsent(
                Map.entry(file, Map.copyOf(defines)),
                unused -> P4Compiler.compile(file, source(file).orElseThrow(), defines, BundledPrograms::source));
    }

    /** The text of a file such as {@code farreach.p4}, if there is one. */
    public static Optional<String> source(String file) {
        if (!file.matches("\\w+\\.p4")) {
            return Optional.empty();
        }
        try (InputStream in = BundledPrograms.class.getResourceAsStream("/io/reachbench/p4/programs/" + file)) {
            return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
