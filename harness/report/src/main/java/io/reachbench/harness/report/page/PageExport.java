package io.reachbench.harness.report.page;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.api.BadInputException;
import io.reachbench.harness.report.figure.FigureSet;
import io.roastedroot.quickjs4j.core.Builtins;
import io.roastedroot.quickjs4j.core.Engine;
import io.roastedroot.quickjs4j.core.GuestException;
import io.roastedroot.quickjs4j.core.Runner;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs a page's own scripts without a browser, so that saved figures cannot differ from the page's. The engine is
 * QuickJS in pure Java, and reaches nothing but the data.
 */
public final class PageExport {
    /** No chart or table shows these, and the engine is slow to read them. */
    private static final List<String> UNUSED_OF_RUN =
            List.of("properties", "facts", "actions", "keySpaces", "client", "programCounters", "rotation");

    private static final ObjectMapper JSON = new ObjectMapper();

    private PageExport() {}

    public static FigureSet of(List<ResultSource> sources) throws IOException {
        List<ObjectNode> files = sources.stream().map(PageData::of).toList();
        for (ObjectNode file : files) {
            for (JsonNode run : file.withArrayProperty("runs")) {
                ((ObjectNode) run)
                        .remove(UNUSED_OF_RUN)
                        .withObjectProperty("series")
                        .remove(List.of("roles", "clients"));
            }
        }
        return run(PageKind.REPORT, files);
    }

    /** For a reproduction or an analysis. Throws {@link BadInputException} if the file is not one. */
    public static FigureSet of(PageKind kind, Path file) throws IOException {
        try {
            return run(kind, JSON.readTree(file.toFile()));
        } catch (JsonProcessingException | GuestException e) {
            throw new BadInputException(
                    file + " is damaged, or is not ReachBench's: "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
                    e);
        }
    }

    private static FigureSet run(PageKind kind, Object data) throws IOException {
        StringWriter text = new StringWriter();
        ReportPage.writeData(data, text);
        StringBuilder result = new StringBuilder();
        Builtins host = Builtins.builder("host")
                .addVoidToString("data", text::toString)
                .addStringToVoid("done", result::append)
                .build();
        try (Runner runner = Runner.builder()
                .withEngine(Engine.builder().addBuiltins(host).build())
                .build()) {
            runner.compileAndExec(kind.exportScript() + "host.done(JSON.stringify(exported));");
        }
        return JSON.readValue(result.toString(), FigureSet.class);
    }
}
