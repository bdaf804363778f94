package io.reachbench.harness.report.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;

/**
 * Puts the chart library, the scripts, the styles and the data into one HTML file. Users' text enters only as JSON,
 * which the scripts turn into text nodes. The page's security policy lets no other script run and nothing be fetched.
 */
public final class ReportPage {
    private static final String CHART_LIBRARY = "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";

    private static final String BEFORE_DATA = """
            <!DOCTYPE html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; \
            style-src 'unsafe-inline'; script-src '%s' '%s'">
            <link rel="icon" href="data:,">
            <title>ReachBench %s</title>
            <style>%s</style>
            </head>
            <body>
            <noscript>This report needs JavaScript. The same figures are in the files beside it.</noscript>
            <script type="application/json" id="results">""";
    private static final String AFTER_DATA = """
            </script>
            <script>%s</script>
            <script>%s</script>
            </body>
            </html>
            """;

    private static final ObjectMapper JSON = new ObjectMapper();

    /** In JSON a '<' occurs only within strings, where its escape means the same and cannot end the element. */
    private static final class ScriptText extends Writer {
        private final Writer out;

        ScriptText(Writer out) {
            this.out = out;
        }

        @Override
        public void write(char[] text, int offset, int length) throws IOException {
            out.write(new String(text, offset, length).replace("<", "\\u003c"));
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }

    /** JSON has no number for the result of dividing by zero, so Jackson would write text. The scripts get null. */
    private static final class FiniteNumbers extends JsonGeneratorDelegate {
        FiniteNumbers(JsonGenerator out) {
            super(out);
        }

        @Override
        public void writeNumber(double value) throws IOException {
            if (Double.isFinite(value)) {
                super.writeNumber(value);
            } else {
                writeNull();
            }
        }
    }

    private ReportPage() {}

    static void write(List<ResultSource> sources, Writer out) throws IOException {
        write(PageKind.REPORT, sources.stream().map(PageData::of).toList(), out);
    }

    /** Takes the content of {@code reproduction.json}. */
    public static void writeReproduction(JsonNode reproduction, Writer out) throws IOException {
        write(PageKind.REPRODUCTION, reproduction, out);
    }

    /** Takes the content of {@code analysis.json}. */
    public static void writeAnalysis(JsonNode analysis, Writer out) throws IOException {
        write(PageKind.ANALYSIS, analysis, out);
    }

    private static void write(PageKind kind, Object data, Writer out) throws IOException {
        String library = resource(CHART_LIBRARY);
        String script = kind.browserScript();
        out.write(BEFORE_DATA.formatted(
                hash(library), hash(script), kind.name().toLowerCase(Locale.ROOT), resource("page.css")));
        writeData(data, new ScriptText(out));
        out.write(AFTER_DATA.formatted(library, script));
    }

    static void writeData(Object data, Writer out) throws IOException {
        try (JsonGenerator json = new FiniteNumbers(JSON.createGenerator(out))) {
            JSON.writeValue(json, data);
        }
    }

    /** With the line ends that a browser turns them into before it checks a script's hash. */
    static String resource(String name) throws IOException {
        try (InputStream in = ReportPage.class.getResourceAsStream(name)) {
            if (in == null) {
                throw new FileNotFoundException(name + " is not on the class path");
            }
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        }
    }

    private static String hash(String script) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(script.getBytes(UTF_8));
            return "sha256-" + Base64.getEncoder().encodeToString(digest);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }
}
