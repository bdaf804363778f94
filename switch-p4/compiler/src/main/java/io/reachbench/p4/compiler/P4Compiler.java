package io.reachbench.p4.compiler;

import io.reachbench.p4.compiler.syntax.Preprocessor;
import io.reachbench.p4.compiler.syntax.ProgramParser;
import io.reachbench.p4.compiler.syntax.SourceFile;
import io.reachbench.p4.compiler.syntax.SourceOptions;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** Compiles the subset of P4-16 that docs/reference/p4-subset.md describes. Calls share nothing, so any thread may compile. */
public final class P4Compiler {
    private P4Compiler() {}

    /**
     * Compiles a file.
     *
     * @throws P4Exception if the program is missing, invalid or outside the subset
     */
    public static CompiledProgram compile(Path file, SourceOptions options) {
        return new CompiledProgram(ProgramParser.parse(Preprocessor.run(SourceFile.read(file), options)));
    }

    /** The file's tokens after preprocessing, each with its line. Equal texts compile to equal programs. */
    public static String expand(Path file, SourceOptions options) {
        return Preprocessor.run(SourceFile.read(file), options).stream()
                .map(token -> token.getLine() + " " + token.getText())
                .collect(Collectors.joining("\n"));
    }

    /** Compiles text, which errors will call {@code name}. It can include only built-in and library files. */
    public static CompiledProgram compile(String name, String source, SourceOptions options) {
        return new CompiledProgram(ProgramParser.parse(Preprocessor.run(new SourceFile(name, source, null), options)));
    }
}
