package io.reachbench.p4.compiler.syntax;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.text.UserText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * A file of P4 text.
 *
 * @param file where it lies, or null if it was given as a string, is built in or came from the library
 */
public record SourceFile(String name, String text, @Nullable Path file) {
    public static final Set<String> BUILT_IN = Set.of("core.p4", "v1model.p4");
    private static final Set<String> OTHER_ARCHITECTURES = Set.of(
            "psa.p4",
            "bmv2/psa.p4",
            "dpdk/psa.p4",
            "pna.p4",
            "dpdk/pna.p4",
            "tna.p4",
            "t2na.p4",
            "ebpf_model.p4",
            "ubpf_model.p4",
            "xdp_model.p4");

    public static SourceFile read(Path file) {
        return new SourceFile(file.toString(), readText(file, Limits.SOURCE_BYTES, tooLong(file.toString())), file);
    }

    /** Reads a program or a packet test. {@code tooLong} is the message if it has more than {@code maxBytes}. */
    public static String readText(Path file, int maxBytes, String tooLong) {
        if (!Files.isRegularFile(file)) {
            throw new P4Exception(file + ": no such file", false);
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(maxBytes + 1);
            if (bytes.length > maxBytes) {
                throw new P4Exception(tooLong, true);
            }
            return UserText.decode(bytes);
        } catch (IOException e) {
            throw new P4Exception(file + ": cannot be read: " + e, false);
        }
    }

    private static String tooLong(String name) {
        return name + ":1:1: unsupported: more than " + Limits.SOURCE_BYTES + " bytes in a file";
    }

    /** Finds a file that this one includes. */
    SourceFile include(String included, Token at, SourceOptions options) {
        if (BUILT_IN.contains(included)) {
            try (InputStream in = SourceFile.class.getResourceAsStream(included)) {
                return new SourceFile(included, new String(in.readAllBytes(), StandardCharsets.UTF_8), null);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        try {
            Optional<Path> found = Stream.concat(
                            Stream.ofNullable(file).map(own -> own.resolveSibling(included)),
                            options.directories().stream().map(directory -> directory.resolve(included)))
                    .filter(Files::isRegularFile)
                    .findFirst();
            if (found.isPresent()) {
                return read(found.get());
            }
        } catch (InvalidPathException e) {
            throw invalid(at, "the included name is not a path: " + e.getReason());
        }
        if (OTHER_ARCHITECTURES.contains(included)) {
            throw unsupported(at, "the architecture of " + included + "; only v1model is implemented");
        }
        String found = options.library()
                .apply(included)
                .orElseThrow(() -> invalid(at, "cannot find the included file " + included));
        return new SourceFile(included, found, null);
    }

    /** The tokens, ending with EOF. The lexer accepts any text. */
    List<Token> tokens() {
        if (text.length() > Limits.SOURCE_BYTES) {
            throw new P4Exception(tooLong(name), true);
        }
        P4Lexer lexer = new P4Lexer(CharStreams.fromString(text, name));
        List<Token> tokens = new ArrayList<>(lexer.getAllTokens());
        tokens.add(lexer.nextToken());
        // Otherwise each of the many later calls of getText would cut the text out of the file again.
        for (Token token : tokens) {
            ((CommonToken) token).setText(token.getText());
        }
        return tokens;
    }
}
