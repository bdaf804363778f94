package io.reachbench.harness.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import io.reachbench.client.workload.WorkloadSettings;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PropertyFileTest {
    @Property(seed = "1", tries = 3000)
    void agreesWithTheJdk(
            @ForAll @StringLength(max = 24) @Chars({'-', '+', '=', ':', ' ', '#', '\\', '\n', '\r'}) String text)
            throws IOException {
        Properties jdk = new Properties();
        jdk.load(new StringReader(text));
        Map<String, String> expected = new HashMap<>();
        jdk.stringPropertyNames()
                .forEach(name -> expected.put(name, jdk.getProperty(name).strip()));
        // Whether a backslash alone on the last line sets a property without a name differs between JDKs.
        expected.remove("");
        Map<String, String> actual = new HashMap<>(PropertyFile.parse("f", text).asMap());
        actual.remove("");
        assertThat(actual).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, true", "UTF-8, false", "UTF-16LE, true", "UTF-16BE, true"})
    void readsWhatEditorsSave(Charset charset, boolean marked, @TempDir Path folder) throws IOException {
        String text = (marked ? "\uFEFF" : "") + "recordcount = 10 \r\n\r\ntable=caf\u00e9\r\n";
        Path file = Files.writeString(folder.resolve("my workload"), text, charset);
        assertThat(PropertyFile.readAll(List.of(file)).asMap())
                .isEqualTo(Map.of("recordcount", "10", "table", "caf\u00e9"));
    }

    @Test
    void aBadByteInACommentChangesNoValue(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("w"), "# caf\u00e9\n", StandardCharsets.ISO_8859_1);
        Files.writeString(file, "datadir=donn\u00e9es\n", StandardOpenOption.APPEND);
        assertThat(PropertyFile.readAll(List.of(file)).asMap()).isEqualTo(Map.of("datadir", "donn\u00e9es"));
    }

    @ParameterizedTest
    @CsvSource({"ISO-8859-1, 2", "UTF-16LE, 1", "UTF-16BE, 1"})
    void anotherEncodingIsRefusedAndNotGuessed(Charset charset, int line, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("w"), "a=1\ndatadir=donn\u00e9es\n", charset);
        assertThatThrownBy(() -> PropertyFile.readAll(List.of(file)))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(file + ":" + line + ": ")
                .hasMessageContaining("save the file as UTF-8");
    }

    @Test
    void whatJavaWouldMisreadIsRefused() {
        Map.of("d=runs\\new", "escape", "d=C:\\data", "escape", "d=runs\\\nb=1", "join", "d = \"my rows\" ", "quotes")
                .forEach((entry, cause) -> assertThatThrownBy(() -> PropertyFile.parse("f", "\n" + entry))
                        .hasMessageStartingWith("f:2: ")
                        .hasMessageContaining(cause));
    }

    @Test
    void whatIsClearIsRead() {
        String text = "a=my runs\\\\new\n\uFEFFb\u00A0=\u00A01\u00A0\nc=x\\\n  y=1\nd=\\\"\\u0041\\t\\\"";
        assertThat(PropertyFile.parse("f", text).asMap())
                .isEqualTo(Map.of("a", "my runs\\new", "b", "1", "c", "xy=1", "d", "\"A\t\""));
    }

    @Test
    void errorsGiveTheLine() {
        assertThatThrownBy(() -> PropertyFile.parse("f", "# a\\\nx=1\\\n 2\nrecordcount=1,000")
                        .get(WorkloadSettings.RECORD_COUNT))
                .hasMessageStartingWith("f:4: recordcount=1,000");
        assertThatThrownBy(() -> PropertyFile.parse("f", "\ndatadir=C:\\users"))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("f:2: ");
    }
}
