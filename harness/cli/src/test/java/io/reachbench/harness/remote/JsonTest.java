package io.reachbench.harness.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.RunFailedException;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class JsonTest {
    private static final String LINE = Json.line(new Build("1.0", "abc", "a machine"));

    @Property(seed = "1", tries = 200)
    void anyTextTravelsAsOneLineOfAscii(@ForAll String name, @ForAll String value) {
        Briefing sent = new Briefing("reachbench Build ", Map.of(name, value), value);
        String line = Json.line(sent);
        assertThat(line).matches("[ -\\x7f]*");
        assertThat(Json.read("Last login: " + line, Briefing.class)).contains(sent);
        assertThat(Json.read(line, Build.class)).isEmpty();
    }

    @Property(seed = "1", tries = 500)
    void aDamagedLineIsWholeOrIgnoredOrRefused(@ForAll long seed) {
        Random random = new Random(seed);
        int from = random.nextInt(LINE.length());
        String damaged = LINE.substring(0, from)
                + "{}[]\",:0 ".substring(random.nextInt(10)).replaceFirst("(?<=.).*", "")
                + LINE.substring(random.nextInt(from, LINE.length() + 1));
        try {
            Json.read(damaged, Build.class).ifPresent(build -> assertThat(build).hasNoNullFieldsOrProperties());
        } catch (RunFailedException refused) {
            assertThat(refused).hasMessageContaining("damaged");
        }
    }

    @Example
    void aMissingFieldIsRefused() {
        assertThatThrownBy(() -> Json.read("reachbench Build {\"version\":\"1.0\"}", Build.class))
                .isInstanceOf(RunFailedException.class)
                .hasMessageContaining("another release");
    }
}
