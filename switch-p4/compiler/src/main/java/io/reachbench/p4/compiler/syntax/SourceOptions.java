package io.reachbench.p4.compiler.syntax;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a program is compiled with.
 *
 * @param defines macros, as if from {@code -Dname=value}
 * @param directories where an included file is sought, in order, if it is not beside the file that includes it
 * @param library gives the text of an included file that is in none of those places
 */
public record SourceOptions(
        Map<String, String> defines, List<Path> directories, Function<String, Optional<String>> library) {
    public static final SourceOptions NONE = new SourceOptions(Map.of(), List.of(), name -> Optional.empty());
}
