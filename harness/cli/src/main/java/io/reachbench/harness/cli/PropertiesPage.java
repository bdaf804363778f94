package io.reachbench.harness.cli;

import io.reachbench.api.Binding;
import io.reachbench.api.Setting;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The declarations as the manual's reference page. */
final class PropertiesPage {
    static final String REGENERATE = "bin/ycsb properties --markdown > docs/reference/properties.md";

    private PropertiesPage() {}

    static void printBindings(PrintWriter out, List<Binding> bindings) {
        out.println("# Properties");
        out.println();
        out.println("Generated from the declarations by `" + REGENERATE + "`.");
        table(out, "Bindings", "Binding", "What it is");
        bindings.forEach(binding -> row(out, code(binding.name()), text(binding.summary())));
    }

    static void printGroup(PrintWriter out, String heading, List<Setting<?>> settings) {
        table(out, heading, "Property", "Default", "Accepts", "Meaning");
        for (Setting<?> setting : settings) {
            row(out, code(setting.name()), code(setting.defaultText()), text(setting.accepts()), text(setting.help()));
        }
    }

    private static void table(PrintWriter out, String heading, String... columns) {
        out.println();
        out.println("## " + heading);
        out.println();
        row(out, columns);
        out.println("|" + " --- |".repeat(columns.length));
    }

    private static void row(PrintWriter out, String... cells) {
        out.println(
                Stream.of(cells).map(cell -> cell.replace("|", "\\|")).collect(Collectors.joining(" | ", "| ", " |")));
    }

    private static String code(String text) {
        return text.isEmpty() ? "" : "`" + text + "`";
    }

    private static String text(String text) {
        return text.replaceAll("[*<]", "\\\\$0");
    }
}
