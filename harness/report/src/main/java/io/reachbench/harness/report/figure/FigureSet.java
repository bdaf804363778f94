package io.reachbench.harness.report.figure;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reachbench.harness.report.MarkupTable;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The charts and tables of one page.
 *
 * @param about how the figures were got
 */
public record FigureSet(List<String> about, List<Chart> charts, List<Table> tables) {
    /** Each file has this near its start. */
    public static final String SIGNATURE = "Made by ReachBench report";

    /** What the captions must say. */
    public static final String INDEX = "captions.md";

    private static final String MARKDOWN_START = "<!-- " + SIGNATURE + " -->\n\n";

    /** @param file its name without an ending */
    public record Table(String title, String file, MarkupTable table) {}

    /** Writes them into an empty folder, and returns the files' paths within it. */
    public List<Path> write(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        Set<String> names = new HashSet<>(Set.of("captions"));
        StringBuilder index = new StringBuilder(MARKDOWN_START);
        about.forEach(sentence -> index.append(MarkupTable.markdown(sentence)).append("\n\n"));
        List<List<String>> captions = new ArrayList<>();
        try (Typeface font = new Typeface()) {
            for (Chart chart : charts) {
                String name = unique(chart.file(), names);
                Drawing drawing = ChartLayout.draw(chart, font);
                try (OutputStream svg = create(folder, name + ".svg", files);
                        OutputStream pdf = create(folder, name + ".pdf", files)) {
                    SvgWriter.write(chart, drawing, svg);
                    PdfWriter.write(chart, drawing, font, pdf);
                }
                captions.add(List.of(name, chart.title(), String.join(" ", chart.notes())));
            }
        }
        for (Table table : tables) {
            String name = unique(table.file(), names);
            write(
                    folder,
                    name + ".tex",
                    "% " + SIGNATURE + ". It needs \\usepackage{booktabs}.\n"
                            + table.table().latex(),
                    files);
            write(folder, name + ".md", MARKDOWN_START + table.table().markdown(), files);
            captions.add(List.of(name, table.title(), ""));
        }
        List<MarkupTable.Heading> headings = Stream.of("File", "Shows", "Notes")
                .map(name -> new MarkupTable.Heading(name, false, false))
                .toList();
        write(folder, INDEX, index + new MarkupTable(headings, captions).markdown(), files);
        return files;
    }

    private static String unique(String name, Set<String> taken) {
        String free = name;
        for (int number = 2; !taken.add(free); number++) {
            free = name + "-" + number;
        }
        return free;
    }

    private static void write(Path folder, String name, String text, List<Path> files) throws IOException {
        try (OutputStream out = create(folder, name, files)) {
            out.write(text.getBytes(UTF_8));
        }
    }

    private static OutputStream create(Path folder, String name, List<Path> files) throws IOException {
        files.add(Path.of(name));
        Files.createDirectories(folder.resolve(name).resolveSibling(""));
        return new BufferedOutputStream(Files.newOutputStream(folder.resolve(name)));
    }
}
