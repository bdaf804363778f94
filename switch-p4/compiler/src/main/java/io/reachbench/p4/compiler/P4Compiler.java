package io.reachbench.p4.compiler;

import io.reachbench.p4.compiler.syntax.Preprocessor;
import io.reachbench.p4.compiler.syntax.ProgramParser;
import io.reachbench.p4.compiler.syntax.SourceFile;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Compiles the subset of P4-16 that docs/reference/p4-subset.md describes. Calls share nothing, so any thread may compile. */
public final class P4Compiler {
    private P4Compiler() {}

    /**
     * Compiles a file.
     *
     * @param defines macros, as if from {@code -Dname=value}
     * @param library gives the text of an included file that is neither built in nor beside the file that includes it
     * @throws P4Exception if the program is missing, invalid or outside the subset
     */
    public static CompiledProgram compile(
            Path file, Map<String, String> defines, Function<String, Optional<String>> library) {
        return new CompiledProgram(ProgramParser.parse(Preprocessor.run(SourceFile.read(file), defines, library)));
    }

    /** The file's tokens after preprocessing, each with its line. Equal texts compile to equal programs. */
    public static String expand(Path file, Map<String, String> defines, Function<String, Optional<String>> library) {
        return Preprocessor.run(SourceFile.read(file), defines, library).stream()
                .map(token -> token.getLine() + " " + token.getText())
                .collect(Collectors.joining("\n"));
    }

    /** Compiles text, which errors will call {@code name}. It can include only built-in and library files. */
    public static CompiledProgram compile(
            String name, String source, Map<String, String> defines, Function<String, Optional<String>> library) {
        return new CompiledProgram(
                ProgramParser.parse(Preprocessor.run(new SourceFile(name, source, null), defines, library)));
    }
}
