package io.reachbench.harness.report;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table for a document. Its cells are text, and stay text in Markdown and in LaTeX. */
public record MarkupTable(List<Heading> headings, List<List<String>> rows) {
    /** @param prose whether its cells are sentences, which need to be wrapped */
    public record Heading(String name, boolean numeric, boolean prose) {}

    private static final Map<Character, String> LATEX = Map.ofEntries(
            Map.entry('\\', "\\textbackslash{}"),
            Map.entry('~', "\\textasciitilde{}"),
            Map.entry('^', "\\textasciicircum{}"),
            Map.entry('<', "\\textless{}"),
            Map.entry('>', "\\textgreater{}"),
            Map.entry('|', "\\textbar{}"),
            // At the start of a row, these two would be read as a part of the line break before it.
            Map.entry('[', "{[}"),
            Map.entry('*', "{*}"),
            Map.entry('×', "$\\times$"),
            Map.entry('µ', "$\\mu$"),
            Map.entry('−', "$-$"),
            Map.entry('–', "--"),
            Map.entry('’', "'"),
            Map.entry('…', "\\ldots{}"));

    /** In aligned columns, for a terminal. */
    public String plain() {
        List<List<String>> lines = Stream.concat(
                        Stream.of(headings.stream().map(Heading::name).toList()), rows.stream())
                .map(row -> row.stream().map(MarkupTable::oneLine).toList())
                .toList();
        String form = IntStream.range(0, headings.size())
                .mapToObj(column -> (headings.get(column).numeric() ? "%" : "%-")
                        + Math.max(
                                1,
                                lines.stream()
                                        .mapToInt(line -> line.get(column).length())
                                        .max()
                                        .orElse(0)) + "s")
                .collect(Collectors.joining("   "));
        return lines.stream()
                .map(line -> form.formatted(line.toArray()).stripTrailing() + "\n")
                .collect(Collectors.joining());
    }

    public String markdown() {
        return Stream.concat(
                        Stream.of(
                                headings.stream().map(heading -> markdown(heading.name())),
                                headings.stream().map(heading -> heading.numeric() ? "---:" : "---")),
                        rows.stream().map(row -> row.stream().map(MarkupTable::markdown)))
                .map(cells -> cells.collect(Collectors.joining(" | ", "| ", " |\n")))
                .collect(Collectors.joining());
    }

    /** A {@code tabular} that needs the package booktabs. */
    public String latex() {
        String columns = headings.stream()
                .map(heading -> heading.numeric() ? "r" : heading.prose() ? "p{0.25\\linewidth}" : "l")
                .collect(Collectors.joining());
        return "\\begin{tabular}{" + columns + "}\n\\toprule\n"
                + latexRow(headings.stream().map(Heading::name).toList())
                + "\\midrule\n"
                + rows.stream().map(MarkupTable::latexRow).collect(Collectors.joining())
                + "\\bottomrule\n\\end{tabular}\n";
    }

    /** On one line. An at sign or a number sign would call a person or an issue in a pull request's comment. */
    public static String markdown(String text) {
        return oneLine(text).replaceAll("[\\\\`*_\\[\\]<>|~&$#@]", "\\\\$0");
    }

    private static String latexRow(List<String> cells) {
        return cells.stream().map(MarkupTable::latex).collect(Collectors.joining(" & ", "", " \\\\\n"));
    }

    private static String latex(String text) {
        StringBuilder escaped = new StringBuilder();
        for (char each : oneLine(text).replaceAll("-(?=-)", "-\0").toCharArray()) {
            escaped.append(
                    each == 0
                            ? "{}"
                            : "#$%&_{}".indexOf(each) >= 0
                                    ? "\\" + each
                                    : LATEX.getOrDefault(each, String.valueOf(each)));
        }
        return escaped.toString();
    }

    private static String oneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\s]+", " ").strip();
    }
}
