package io.reachbench.harness.config;

import io.reachbench.api.Binding;
import io.reachbench.api.Setting;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists bindings and every declared property, as plain text or as the manual's reference page. */
public record PropertiesPage(PrintWriter out, boolean markdown) {
    public static final String REGENERATE = "bin/ycsb properties --markdown > docs/reference/properties.md";

    public void print(List<Binding> bindings, List<Setting<?>> ofClusterFile) {
        if (markdown) {
            out.printf("# Properties%n%nGenerated from the declarations by `%s`.%n", REGENERATE);
            table("Bindings", "Binding", "What it is");
            bindings.forEach(binding -> row(code(binding.name()), text(binding.summary())));
        } else {
            out.println("Bindings");
            bindings.forEach(binding -> out.println("  " + binding.name() + ": " + binding.summary()));
        }
        Catalog.general().forEach(this::printGroup);
        byReaders(bindings).forEach(this::printGroup);
        printGroup("Only in a cluster file", ofClusterFile);
    }

    /** Groups the bindings' properties so that one that several read is listed once. */
    private static Map<String, List<Setting<?>>> byReaders(List<Binding> bindings) {
        Map<Setting<?>, String> readers = new LinkedHashMap<>();
        for (Binding binding : bindings) {
            binding.settings().forEach(setting -> readers.merge(setting, binding.name(), (a, b) -> a + ", " + b));
        }
        Map<String, List<Setting<?>>> groups = new LinkedHashMap<>();
        readers.forEach((setting, names) -> groups.computeIfAbsent("For " + names, unused -> new ArrayList<>())
                .add(setting));
        return groups;
    }

    private void printGroup(String heading, List<Setting<?>> settings) {
        if (markdown) {
            table(heading, "Property", "Default", "Accepts", "Meaning");
            settings.forEach(
                    each -> row(code(each.name()), code(each.defaultText()), text(each.accepts()), text(each.help())));
            return;
        }
        out.printf("%n%s%n", heading);
        for (Setting<?> setting : settings) {
            String value = setting.defaultText().isEmpty() ? "" : "=" + setting.defaultText();
            out.printf("  %s%s  (%s)%n      %s%n", setting.name(), value, setting.accepts(), setting.help());
        }
    }

    private void table(String heading, String... columns) {
        out.printf("%n## %s%n%n", heading);
        row(columns);
        out.println("|" + " --- |".repeat(columns.length));
    }

    private void row(String... cells) {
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
