package io.reachbench.harness.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ShellWordsTest {
    @Provide
    Arbitrary<List<String>> words() {
        return Arbitraries.strings()
                .withChars("ab \t\n'\"\\$*?~#{}=é")
                .ofMaxLength(8)
                .list()
                .ofMaxSize(8);
    }

    @Property(seed = "1", tries = 30)
    void aShellReadsQuotedWordsAsTheyWere(@ForAll("words") List<String> words) throws IOException {
        Process shell = new ProcessBuilder("sh").start();
        try (OutputStream in = shell.getOutputStream()) {
            in.write(words.stream()
                    .map(ShellWords::quote)
                    .collect(Collectors.joining(" ", "printf '%s|' first ", "\n"))
                    .getBytes(UTF_8));
        }
        assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8))
                .isEqualTo(words.stream().map(word -> word + "|").collect(Collectors.joining("", "first|", "")));
    }

    @Property(seed = "1", tries = 300)
    void splitFindsQuotedWords(@ForAll("words") List<String> words) {
        assertThat(ShellWords.split(written(words))).isEqualTo(words);
    }

    @Property(seed = "1", tries = 100)
    void anOpenQuoteIsRefused(@ForAll("words") List<String> words) {
        assertThatThrownBy(() -> ShellWords.split(written(words) + "\"a b"))
                .isInstanceOf(IllegalArgumentException.class);
    }

    /** A backslash is not special to {@code split}, so a single quote goes between double ones. */
    private static String written(List<String> words) {
        return words.stream()
                .map(word -> "'" + word.replace("'", "'\"'\"'") + "'")
                .collect(Collectors.joining(" \t", " ", "\n"));
    }
}
