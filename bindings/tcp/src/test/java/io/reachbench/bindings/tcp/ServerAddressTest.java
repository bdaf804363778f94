package io.reachbench.bindings.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerAddressTest {
    @Property(seed = "1", tries = 200)
    void anAddressIsReadAsItIsWritten(
            @ForAll @Chars({'a', '1', '.', '_', ':'}) @StringLength(min = 1, max = 12) String host,
            @ForAll @IntRange(min = 1, max = 65_535) int port) {
        ServerAddress address = new ServerAddress(host, port);
        assertThat(ServerAddress.parse(" " + address + " ", 1)).isEqualTo(address);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a:", "a:0", "a:65536", "::1", "a b", "memcached://a", "user@a"})
    void anythingElseIsRefused(String text) {
        assertThatThrownBy(() -> ServerAddress.parse(text, 1)).isInstanceOf(IllegalArgumentException.class);
    }
}
