package io.reachbench.server.engine.rocksdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class OptionsFileTest {
    @Test
    void theTablesFamilyCountsOrElseTheDefaultOne() {
        String text = """
                [Version]
                  rocksdb_version=6.2.2
                [DBOptions]\r
                  db_log_dir = a\\#b # a comment
                [CFOptions "default"]
                  compression_opts={level=3;}
                [CFOptions "usertable"]
                  num_levels=2
                [TableOptions/BlockBasedTable "default"]
                  block_size=8192
                """;
        assertThat(OptionsFile.parse(text, "usertable", "f"))
                .extracting(option -> option.name() + " " + option.value())
                .containsExactly("db_log_dir a#b", "num_levels 2");
        assertThat(OptionsFile.parse(text, "other", "f"))
                .extracting(option -> option.name() + " " + option.value())
                .containsExactly("db_log_dir a#b", "compression_opts {level=3;}", "block_size 8192");
    }

    @Test
    void aPropertiesFileIsNotMistakenForOne() {
        assertThatThrownBy(() -> OptionsFile.parse("\nblock_size=1", "t", "f"))
                .hasMessage("f:2: expected a section such as [DBOptions]");
    }

    @Property(seed = "1", tries = 500)
    void anyTextIsReadOrRefusedWithItsPlace(
            @ForAll @StringLength(max = 12) @Chars({'a', '=', '#', '\\', '[', ']', '"', ' ', '\n', '$'}) String text) {
        try {
            assertThat(OptionsFile.parse("[DBOptions]\nfirst=1\n" + text, "t", "f"))
                    .isNotEmpty()
                    .allMatch(option -> !option.name().isBlank());
        } catch (BadInputException e) {
            assertThat(e).hasMessageMatching("f:\\d+: expected .*");
        }
    }
}
