package io.reachbench.harness.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.RunFailedException;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RemoteJsonTest {
    private static final String LINE = RemoteJson.line(new RemoteBuild("1.0", "abc", "a machine"));

    @Property(seed = "1", tries = 200)
    void anyTextTravelsAsOneLineOfAscii(@ForAll String name, @ForAll String value) {
        RemoteConfig sent = new RemoteConfig("reachbench Build ", Map.of(name, value), value);
        String line = RemoteJson.line(sent);
        assertThat(line).matches("[ -\\x7f]*");
        assertThat(RemoteJson.read("Last login: " + line, RemoteConfig.class)).contains(sent);
        assertThat(RemoteJson.read(line, RemoteBuild.class)).isEmpty();
    }

    @Property(seed = "1", tries = 500)
    void aDamagedLineIsWholeOrIgnoredOrRefused(@ForAll long seed) {
        Random random = new Random(seed);
        int from = random.nextInt(LINE.length());
        String damaged = LINE.substring(0, from)
                + "{}[]\",:0 ".substring(random.nextInt(10)).replaceFirst("(?<=.).*", "")
                + LINE.substring(random.nextInt(from, LINE.length() + 1));
        try {
            RemoteJson.read(damaged, RemoteBuild.class)
                    .ifPresent(build -> assertThat(build).hasNoNullFieldsOrProperties());
        } catch (RunFailedException refused) {
            assertThat(refused).hasMessageContaining("damaged");
        }
    }

    @Example
    void aMissingFieldIsRefused() {
        assertThatThrownBy(() -> RemoteJson.read("reachbench Build {\"version\":\"1.0\"}", RemoteBuild.class))
                .isInstanceOf(RunFailedException.class)
                .hasMessageContaining("another release");
    }
}
