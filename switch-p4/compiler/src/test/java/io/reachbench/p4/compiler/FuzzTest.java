package io.reachbench.p4.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.p4.compiler.syntax.P4Exception;
import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.p4.runtime.Program;
import io.reachbench.p4.stf.Stf;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;

/** Damaged input must work or be refused with its position; any other exception fails the test. */
class FuzzTest {
    private static final String PROGRAM = Samples.resource("architecture.p4");
    private static final String TEST = Samples.resource("architecture.stf");
    private static final Program COMPILED = Samples.compile(PROGRAM);
    private static final Pattern WORD = Pattern.compile("\\w+|\\S");
    private static final List<String> DIRECTIVES = List.of(
            "\n#define ",
            "\n#if ",
            "\n#else",
            "\n#endif",
            "\n#include ",
            "\n#undef ",
            "\n",
            "F",
            "F(",
            "x",
            "(",
            ")",
            ",",
            "##",
            "#",
            "defined",
            "1",
            "/",
            "0",
            "\"",
            "/*",
            "\\",
            "<",
            ">",
            "@",
            " ");

    /** Replaces, drops or repeats a word or two. A name replaces a name, so that much gets as far as the checker. */
    static String mutate(String text, Random random) {
        List<MatchResult> words = WORD.matcher(text).results().toList();
        MatchResult victim = words.get(random.nextInt(words.size()));
        String other = words.get(random.nextInt(words.size())).group();
        for (int tries = random.nextInt(8); tries > 0 && isName(other) != isName(victim.group()); tries--) {
            other = words.get(random.nextInt(words.size())).group();
        }
        String replacement =
                switch (random.nextInt(8)) {
                    case 0 -> "";
                    case 1 -> victim.group() + " " + other;
                    default -> other;
                };
        String mutated = text.substring(0, victim.start()) + replacement + text.substring(victim.end());
        return random.nextInt(4) == 0 ? mutate(mutated, random) : mutated;
    }

    private static boolean isName(String word) {
        return Character.isLetterOrDigit(word.charAt(0));
    }

    private static void compileAndRun(String source, Random random) {
        try {
            CompiledProgram program = Samples.compile(source);
            assertThat(program.warnings()).allMatch(warning -> warning.startsWith("test.p4:"));
            Pipeline pipeline = Samples.boot(random.nextBoolean() ? program : program.traced(line -> {}));
            for (int op = 0; op <= 20; op++) {
                byte[] frame = new byte[1 + random.nextInt(40)];
                random.nextBytes(frame);
                frame[0] = (byte) op;
                pipeline.process(
                        0,
                        frame,
                        frame.length,
                        (port, out, offset, length) -> assertThat(port).isBetween(0, 511));
            }
        } catch (P4Exception e) {
            assertThat(e.getMessage()).containsPattern("^\\S+:\\d+:\\d+: ");
        }
    }

    @Tag("slow")
    @Property(seed = "1", tries = 400)
    void damagedPrograms(@ForAll long seed) {
        Random random = new Random(seed);
        compileAndRun(mutate(PROGRAM, random), random);
    }

    @Property(seed = "2", tries = 2000)
    void jumbledDirectives(@ForAll long seed) {
        Random random = new Random(seed);
        compileAndRun(
                random.ints(random.nextInt(20), 0, DIRECTIVES.size())
                        .mapToObj(DIRECTIVES::get)
                        .collect(Collectors.joining()),
                random);
    }

    @Property(seed = "3", tries = 300)
    void arbitraryText(@ForAll String text) {
        compileAndRun(text, new Random(0));
    }

    @Property(seed = "4", tries = 1000)
    void damagedTests(@ForAll long seed) {
        try {
            assertThat(Stf.run(COMPILED, "test.stf", mutate(TEST, new Random(seed)))
                            .failures())
                    .allMatch(failure -> failure.startsWith("test.stf:"));
        } catch (P4Exception e) {
            assertThat(e.getMessage()).containsPattern("^test\\.stf:\\d+: ");
        }
    }
}
