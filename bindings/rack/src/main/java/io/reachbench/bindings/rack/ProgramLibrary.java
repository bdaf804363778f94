package io.reachbench.bindings.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.bmv2.Bmv2Program;
import io.reachbench.p4.compiler.CompiledProgram;
import io.reachbench.p4.compiler.P4Compiler;
import io.reachbench.p4.compiler.syntax.SourceOptions;
import io.reachbench.text.FileErrors;
import io.reachbench.text.UserText;
import java.io.IOException;
import java.io.InputStream;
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

/** The P4 files beside a design's class, and then those of {@code switch-p4/programs}. A user's file may include them. */
public record ProgramLibrary(Class<?> owner) {
    public static final ProgramLibrary BUNDLED = new ProgramLibrary(ProgramLibrary.class);

    private static final String DIRECTORY = "/io/reachbench/p4/programs/";
    private static final Pattern INCLUDE = Pattern.compile("#\\s*include\\s*\"(.+)\"");
    private static final List<String> BUNDLED_PROGRAMS =
            List.of("nocache.p4", "netcache.p4", "farreach.p4", "pegasus.p4", "orbitcache.p4");
    private static final int MAX_COMPILED = 16;
    private static final Map<Build, CompiledProgram> COMPILED = new HashMap<>();

    /** @param identity a file's name in the library, or the tokens of a user's file */
    private record Build(ProgramLibrary library, String identity, Map<String, String> defines) {}

    /** Compiles a user's file. A bare name such as {@code farreach.p4} that is no file means the library's program. */
    public CompiledProgram compile(Path file, Map<String, String> defines) {
        return compile(file, defines, List.of());
    }

    /** The same with more directories in which to seek included files. */
    public CompiledProgram compile(Path file, Map<String, String> defines, List<Path> directories) {
        if (!Files.exists(file) && source(file.toString()).isPresent()) {
            return compileNamed(file.toString(), defines);
        }
        SourceOptions options = new SourceOptions(defines, directories, this::source);
        return kept(
                new Build(this, P4Compiler.expand(file, options), Map.copyOf(defines)),
                () -> P4Compiler.compile(file, options));
    }

    public CompiledProgram compileNamed(String file, Map<String, String> defines) {
        return kept(
                new Build(this, file, Map.copyOf(defines)),
                () -> P4Compiler.compile(
                        file, source(file).orElseThrow(), new SourceOptions(defines, List.of(), this::source)));
    }

    /** As {@link #compile}, with p4c. */
    public Bmv2Program compileForBmv2(Path file, Map<String, String> defines, List<Path> directories) {
        if (Files.isRegularFile(file)) {
            return Bmv2Program.compile(
                    file.toAbsolutePath().toString(), defines, directories, withIncludes(BUNDLED_PROGRAMS));
        } else if (source(file.toString()).isEmpty()) {
            throw new BadInputException(file + ": there is no such file");
        }
        return compileNamedForBmv2(file.toString(), defines);
    }

    Bmv2Program compileNamedForBmv2(String file, Map<String, String> defines) {
        return Bmv2Program.compile(file, defines, List.of(), withIncludes(List.of(file)));
    }

    /** The text of a file such as {@code farreach.p4}, if there is one. */
    public Optional<String> source(String file) {
        return file.matches("[\\w-]+\\.p4")
                ? read(owner, file).or(() -> read(ProgramLibrary.class, DIRECTORY + file))
                : Optional.empty();
    }

    /** Recent programs are kept, so that the runs of a comparison share one class and the JIT compiler's work on it. */
    private static synchronized CompiledProgram kept(Build build, Supplier<CompiledProgram> compiler) {
        if (COMPILED.size() == MAX_COMPILED && !COMPILED.containsKey(build)) {
            COMPILED.clear();
        }
        return COMPILED.computeIfAbsent(build, unused -> compiler.get());
    }

    private Map<String, String> withIncludes(List<String> programs) {
        Map<String, String> files = new HashMap<>();
        Queue<String> wanted = new ArrayDeque<>(programs);
        while (!wanted.isEmpty()) {
            String file = wanted.remove();
            source(file)
                    .filter(text -> files.put(file, text) == null)
                    .ifPresent(
                            text -> INCLUDE.matcher(text).results().forEach(include -> wanted.add(include.group(1))));
        }
        return files;
    }

    private static Optional<String> read(Class<?> beside, String resource) {
        try (InputStream in = beside.getResourceAsStream(resource)) {
            return in == null ? Optional.empty() : Optional.of(UserText.decode(in.readAllBytes()));
        } catch (IOException e) {
            throw new BadInputException("cannot read " + resource + ": " + FileErrors.reason(e), e);
        }
    }
}
